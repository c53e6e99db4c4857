#include "core/matrix/adjustments.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/matrix/pin_run.hpp"

#include <format>
#include <utility>

namespace nonzero {
namespace {

template <class S>
S checked(Complex value, Index row) {
    const S typed = scalarCast<S>(value);
    if (!isFinite(typed))
        throw InputError(std::format("row {} of b would overflow", row + 1));
    return typed;
}

template <class S, class ValueOf>
Array<S> tabulated(Index rows, ValueOf valueOf) {
    requireMemory(rows * sizeof(S), "b");
    Array<S> b(rows);
    parallelRanges(b.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        for (auto i = static_cast<Index>(begin); std::cmp_less(i, end); ++i)
            b[i] = checked<S>(valueOf(i), i);
    });
    return b;
}

template <class S>
Array<S> copyOf(const Dense* b, Index rows) {
    return tabulated<S>(rows, [&](Index i) { return b != nullptr ? (*b)[i] : Complex(1); });
}

/// `compute` gets a scalar, for its type, and gives an Array of those.
template <class Compute>
std::shared_ptr<const Dense> vectorOf(bool complex, Compute compute) {
    return std::make_shared<const Dense>(complex ? Dense::column(compute(Complex(0)))
                                                 : Dense::column(compute(0.0)));
}

/// `valueOf(i, bᵢ)` gives each new value.
template <class ValueOf>
std::shared_ptr<const Dense> mappedB(const Snapshot& system, bool complex, ValueOf valueOf) {
    const Dense* const b = system.rightHandSide().values.get();
    return vectorOf(complex || system.complex(), [&]<class S>(S) {
        return tabulated<S>(system.shape().rows,
                            [&](Index i) { return valueOf(i, b != nullptr ? (*b)[i] : Complex(1)); });
    });
}

std::shared_ptr<const Dense> replayed(const Adjustments& done, Index rows, bool complex) {
    return vectorOf(complex, [&]<class S>(S) {
        Array<S> b = copyOf<S>(done.given.get(), rows);
        for (const Adjustments::Pin& pin : done.pins) {
            for (const auto& [row, coupling] : *pin.couplings)
                b[row] = scalarCast<S>(b[row] - coupling * pin.value);
            b[pin.unknown] = scalarCast<S>(pin.diagonal * pin.value);
        }
        return tabulated<S>(rows, [&](Index i) { return b[i] / done.divisorOf(i); });
    });
}

std::string editedName(const Snapshot& system) {
    const std::string& name = system.rightHandSide().name;
    return name.ends_with(editedRightHandSide) ? name : editedRightHandSide;
}

Adjustments adjustmentsOf(const Snapshot& system) {
    const RightHandSide& b = system.rightHandSide();
    return b.adjustments ? *b.adjustments : Adjustments{b.values, {}, nullptr};
}

Snapshot withAdjustedB(const Snapshot& system, std::shared_ptr<const Dense> values, Adjustments done) {
    return system.with(RightHandSide{editedName(system), std::move(values),
                                     std::make_shared<const Adjustments>(std::move(done))});
}

/// Rows are computed anew, since a difference would lose them under a large value. Only one that has been set
/// by hand moves by the difference.
Snapshot withPinsChanged(const Snapshot& system, const PinRun& run) {
    Adjustments done = adjustmentsOf(system);
    const auto again = [&](const Adjustments::Pin& pin) { return run.turnOf(pin.unknown) >= 0; };
    if (std::ranges::none_of(done.pins, again))
        return system;
    const bool complex = system.complex() || run.complex();
    const auto before = replayed(done, system.shape().rows, complex);
    std::erase_if(done.pins, [&](const auto& pin) { return again(pin) && pin.couplings->empty(); });
    for (Adjustments::Pin& pin : done.pins)
        pin.value = again(pin) ? run.pins[run.turnOf(pin.unknown)].value : pin.value;
    const auto after = replayed(done, system.shape().rows, complex);
    const auto moved = [&](Index i, Complex b) {
        const Complex was = (*before)[i];
        const Complex is = (*after)[i];
        if (was == is)
            return b;
        return b == was ? is : b + (is - was);
    };
    return withAdjustedB(system, mappedB(system, complex, moved), std::move(done));
}

} // namespace

Snapshot withPins(const Snapshot& system, std::span<const Edit> edits, Progress& progress) {
    const Index n = system.shape().rows;
    for (const Edit& edit : edits)
        requireFitting(edit, system.shape());
    PinRun run(edits);
    auto columns = run.columnsIn(editableMatrix(system), progress);
    const Snapshot ready = withPinsChanged(system, run);
    Adjustments done = adjustmentsOf(ready);
    auto values = vectorOf(ready.complex() || run.complex(), [&]<class S>(S) {
        Array<S> b = copyOf<S>(ready.rightHandSide().values.get(), n);
        for (std::size_t turn = 0; Adjustments::Pin& pin : run.pins) {
            const Complex stored = ready.entry(pin.unknown, pin.unknown).value_or(0);
            pin.diagonal = stored == Complex(0) ? 1 : stored;
            b[pin.unknown] = checked<S>(pin.diagonal * pin.value, pin.unknown);
            Adjustments::Column& column = columns[turn++];
            for (auto& [i, coupling] : column) {
                b[i] = checked<S>(b[i] - coupling * pin.value, i);
                coupling = done.divisorOf(i) * coupling;
            }
            std::erase_if(column, [](const auto& entry) { return entry.second == Complex(0); });
            done.pins.push_back({pin.unknown, pin.value, done.divisorOf(pin.unknown) * pin.diagonal,
                                 std::make_shared<const Adjustments::Column>(std::move(column))});
        }
        return b;
    });
    const Snapshot moved = withAdjustedB(ready, std::move(values), std::move(done));
    AnyMatrix matrix = moved.matrix();
    applyEdits(matrix, run.clearing({0, n}), progress);
    return moved.with(std::move(matrix));
}

Snapshot equilibrated(const Snapshot& system, Progress& progress) {
    AnyMatrix matrix = editableMatrix(system);
    Array<double> divisors(system.shape().rows);
    const auto scale = [&]<class S>(Matrix<S>& a) {
        requireMemory(a.entries() * sizeof(S), "this edit");
        std::vector<typename Matrix<S>::NewPage> pages(a.pageCount());
        const auto scalePage = [&](std::size_t index) {
            const Page<S> page = a.page(index);
            Array<S> values = page.copyOfValues();
            bool changed = false;
            for (Index i = page.rows.begin; i < page.rows.end; ++i) {
                const auto row = std::span(values).subspan(page.offsetOf(i), page.row(i).size);
                double largest = 0;
                for (const S value : row)
                    largest = std::max(largest, magnitude(value));
                divisors[i] = largest > 0 && isFinite(largest) ? std::ldexp(1.0, std::ilogb(largest)) : 1;
                changed = changed || divisors[i] != 1;
                for (S& value : row)
                    value = value / divisors[i];
            }
            if (changed)
                pages[index].values = std::make_shared<const Array<S>>(std::move(values));
        };
        parallelFor(pages.size(), 32, scalePage, progress, "Editing");
        a.replacePages(0, pages);
    };
    std::visit(scale, matrix);
    auto b = mappedB(system, false, [&](Index i, Complex own) { return own / divisors[i]; });
    Adjustments done = adjustmentsOf(system);
    for (Index i = 0; done.divisors && i < system.shape().rows; ++i)
        divisors[i] *= done.divisorOf(i);
    done.divisors = std::make_shared<const Array<double>>(std::move(divisors));
    return withAdjustedB(system, std::move(b), std::move(done)).with(std::move(matrix));
}

Snapshot withGivenB(const Snapshot& system, RightHandSide b) {
    Snapshot given = system.with(b); // which checks its size
    if (!system.rightHandSide().adjustments)
        return given;
    Adjustments done = adjustmentsOf(system);
    done.given = b.values;
    b.name = std::format("{}, {}", b.name, editedRightHandSide);
    b.values = replayed(done, system.shape().rows, given.complex());
    b.adjustments = std::make_shared<const Adjustments>(std::move(done));
    return given.with(std::move(b));
}

Snapshot withBSet(const Snapshot& system, std::span<const Edit> edits) {
    const bool complex = std::ranges::any_of(edits, [](const Edit& edit) { return edit.operand.im != 0; });
    RightHandSide next = system.rightHandSide();
    next.name = editedName(system);
    next.values = vectorOf(complex || system.complex(), [&]<class S>(S) {
        Array<S> b = copyOf<S>(next.values.get(), system.shape().rows);
        for (const Edit& edit : edits) {
            requireFitting(edit, system.shape());
            for (Index i = edit.block.rows.begin; i < edit.block.rows.end; ++i)
                if (edit.filter.rows.contains(i))
                    b[i] = scalarCast<S>(edit.operand);
        }
        return b;
    });
    return system.with(std::move(next));
}

} // namespace nonzero
