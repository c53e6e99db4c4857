#include "core/matrix/adjustments.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/matrix/pin_run.hpp"

#include <format>
#include <ranges>
#include <set>
#include <utility>

namespace nonzero {
namespace {

Complex checked(Complex value, Index row) {
    if (!isFinite(value))
        throw InputError(std::format("row {} of b would overflow", row + 1));
    return value;
}

/// Each row by its divisor.
PagedVector divided(const PagedVector& b, std::span<const double> divisors) {
    Dense all = b.whole(static_cast<Index>(divisors.size()));
    const auto divide = [&]<class S>(Array<S>& values) {
        parallelFor(values.size(), 1 << 14, [&](std::size_t i) {
            values[i] = scalarCast<S>(checked(values[i] / divisors[i], static_cast<Index>(i)));
        });
    };
    std::visit(divide, all.values);
    return std::make_shared<const Dense>(std::move(all));
}

/// The given b after the pins, in the scale that the rows had before.
PagedVector replayed(const Adjustments& done, Index rows) {
    PagedVector::Draft b(done.given, rows);
    for (const Adjustments::Pin& pin : done.pins) {
        for (const auto& [row, coupling] : *pin.couplings)
            b.set(row, checked(b[row] - coupling * pin.value, row));
        b.set(pin.unknown, checked(pin.diagonal * pin.value, pin.unknown));
    }
    return std::move(b).finished();
}

std::string editedName(const Snapshot& system) {
    const std::string& name = system.rightHandSide().name;
    return name.ends_with(editedRightHandSide) ? name : editedRightHandSide;
}

Adjustments adjustmentsOf(const Snapshot& system) {
    const RightHandSide& b = system.rightHandSide();
    return b.adjustments ? *b.adjustments : Adjustments{b.values, {}, nullptr};
}

Snapshot withAdjustedB(const Snapshot& system, PagedVector values, Adjustments done) {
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
    const Index n = system.shape().rows;
    const PagedVector before = replayed(done, n);
    std::set<Index> reached;
    for (Adjustments::Pin& pin : done.pins | std::views::filter(again)) {
        pin.value = run.pins[run.turnOf(pin.unknown)].value;
        reached.insert(pin.unknown);
        for (const auto& [row, coupling] : *pin.couplings)
            reached.insert(row);
    }
    std::erase_if(done.pins, [&](const auto& pin) { return again(pin) && pin.couplings->empty(); });
    const PagedVector after = replayed(done, n);
    PagedVector::Draft b(system.rightHandSide().values, n);
    for (const Index i : reached) {
        const Complex was = before[i] / done.divisorOf(i);
        const Complex is = after[i] / done.divisorOf(i);
        if (was != is)
            b.set(i, checked(b[i] == was ? is : b[i] + (is - was), i));
    }
    return withAdjustedB(system, std::move(b).finished(), std::move(done));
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
    PagedVector::Draft b(ready.rightHandSide().values, n);
    for (std::size_t turn = 0; Adjustments::Pin& pin : run.pins) {
        const Complex stored = ready.entry(pin.unknown, pin.unknown).value_or(0);
        pin.diagonal = stored == Complex(0) ? 1 : stored;
        b.set(pin.unknown, checked(pin.diagonal * pin.value, pin.unknown));
        Adjustments::Column& column = columns[turn++];
        for (auto& [i, coupling] : column) {
            b.set(i, checked(b[i] - coupling * pin.value, i));
            coupling = done.divisorOf(i) * coupling;
        }
        std::erase_if(column, [](const auto& entry) { return entry.second == Complex(0); });
        done.pins.push_back({pin.unknown, pin.value, done.divisorOf(pin.unknown) * pin.diagonal,
                             std::make_shared<const Adjustments::Column>(std::move(column))});
    }
    const Snapshot moved = withAdjustedB(ready, std::move(b).finished(), std::move(done));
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
    PagedVector b = divided(system.rightHandSide().values, divisors);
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
    b.values = replayed(done, system.shape().rows);
    if (done.divisors)
        b.values = divided(b.values, *done.divisors);
    b.adjustments = std::make_shared<const Adjustments>(std::move(done));
    return given.with(std::move(b));
}

Snapshot withBSet(const Snapshot& system, std::span<const Edit> edits) {
    RightHandSide next = system.rightHandSide();
    PagedVector::Draft b(next.values, system.shape().rows);
    for (const Edit& edit : edits) {
        requireFitting(edit, system.shape());
        if (edit.block.rows.size() > PagedVector::pageSize)
            requireMemory(edit.block.rows.size() * sizeof(Complex), "b");
        for (Index i = edit.block.rows.begin; i < edit.block.rows.end; ++i)
            if (edit.filter.rows.contains(i))
                b.set(i, edit.operand);
    }
    next.name = editedName(system);
    next.values = std::move(b).finished();
    return system.with(std::move(next));
}

} // namespace nonzero
