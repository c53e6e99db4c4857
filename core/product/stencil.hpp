#pragma once

#include "core/product/stencil_packing.hpp"
#include "core/product/survey.hpp"

// For grids: two bytes a row name its stencil, in place of all column indices. Values are part of the stencil
// where they repeat. Otherwise they are stored, and of a symmetric matrix only one triangle.

namespace nonzero::stencil {

inline constexpr Index shortBatch = 7;
inline constexpr Index longBatch = 14;

template <class S, class Term>
struct Layout {
    CsrView<S> master;
    const Id* ids;
    const Term* terms;
    Index pitch;
    const S* values;
    Index reach; ///< of the usual stencil, past the diagonal

    /// In the order of termFor, so that the bits do not depend on which rows won a place in the table.
    NZ_SHARED S sumFromMaster(Index i, const S* x) const {
        const Row<S> row = master.row(i);
        S sum = 0;
        for (Index term = 0; term < row.size; ++term) {
            const Index k = term % 2 == 0 ? term / 2 : row.size - 1 - term / 2;
            sum += row.value(k) * x[row.columns[k]];
        }
        return sum;
    }

    /// For a CPU: neighbouring rows of one stencil go through it together, in vector registers.
    void sweep(Range rows, const S* x, S* y) const {
        constexpr Index wide = 64 / sizeof(S);
        for (Index i = rows.begin; i < rows.end;) {
            const auto same = [&](Id id) { return id == ids[i]; };
            if (ids[i] == fromMaster) {
                y[i] = sumFromMaster(i, x);
                ++i;
            } else if (rows.end - i >= wide && std::all_of(ids + i, ids + i + wide, same)) {
                i += sumTogether<wide>(i, x, y);
            } else {
                i += sumTogether<1>(i, x, y);
            }
        }
    }

    template <Index Count>
    Index sumTogether(Index i, const S* x, S* y) const {
        std::array<S, Count> sums{};
        for (const Term *term = terms + ids[i] * pitch, *end = term + pitch;
             term < end && term->offset != noTerm; ++term)
            for (Index k = 0; k < Count; ++k)
                sums[k] += term->valueAt(values + i + k) * (x + i + term->offset)[k];
        std::ranges::copy(sums, y + i);
        return Count;
    }
};

/// The loads of `Batch` terms are in flight together.
template <class S, class Term, int Batch>
struct Rows : Layout<S, Term> {
    static constexpr int residentBlocks = Batch == longBatch ? 3 : 0;

    NZ_SHARED RowSum<S> operator()(Index i, const S* x) const {
        const Id id = this->ids[i];
        if constexpr (Batch == shortBatch && std::same_as<Term, SharedTerm<S>>)
            lookAhead(i, x);
        if (id == fromMaster)
            return {i, this->sumFromMaster(i, x)};
        S sum = 0;
        for (const Term *term = this->terms + id * this->pitch, *end = term + this->pitch; term < end;
             term += Batch) {
            Few<S, Batch> entries;
            Few<S, Batch> factors;
            NZ_UNROLL
            for (int k = 0; k < Batch; ++k) {
                const Term each = term[k];
                entries[k] = each.offset != noTerm ? each.valueAt(this->values + i) : 0;
                factors[k] = each.offset != noTerm ? x[i + each.offset] : 0;
            }
            NZ_UNROLL
            for (int k = 0; k < Batch; ++k)
                sum += entries[k] * factors[k];
        }
        return {i, sum};
    }

    /// A short row would wait for memory twice, for its id and then for x, with little else to do.
    NZ_SHARED void lookAhead(Index i, const S* x) const {
        constexpr Index rowsAhead = 400'000; // more than a GPU works on at once
        if (i % 16 == 0 && i < this->master.shape.rows - rowsAhead)
            prefetch(this->ids + i + rowsAhead);
        if (i % 4 == 0 && i < this->master.shape.columns - this->reach)
            prefetch(x + i + this->reach);
    }
};

struct Detach {
    const EditedRow* rows;
    Id* ids;
    NZ_SHARED void operator()(Index k) const { ids[rows[k].row] = fromMaster; }
};

template <class Backend, class S, class Terms>
class Packed final : public Storage<S> {
public:
    using Term = Terms::Term;
    static constexpr bool stores = std::same_as<Terms, StoredTerms<S>>;

    Packed(Backend& backend, CsrView<S> a, const Survey& survey)
        : Storage<S>(a), backend_(backend), reach_(survey.usualReach),
          pitch_(survey.usualLongestRow <= shortBatch
                     ? shortBatch
                     : groupsOf(std::min(survey.usualLongestRow, longestStencil), longBatch) * longBatch) {
        const Index rows = a.shape.rows;
        const Source<S> from{a, Lanes::suiting(a, std::min(Backend::mostLanes, 8)),
                             std::min(pitch_, longestStencil)};
        const Index items = from.lanes.items(rows);
        const Index grain = grainOf(items, a.entries);
        requireRoom(backend, 2.0 * rows + (stores ? a.entries : 0));
        Terms source{};
        const Buffer<std::uint8_t> slots(backend, stores ? a.entries : 0);
        if constexpr (stores) {
            const Index used = sumOnHost(backend, items, AssignSlots<S>{from, slots.data()}, grain).value;
            const std::int64_t stride = groupsOf<std::int64_t>(rows, warpWidth) * warpWidth;
            requireLittlePadding(backend, static_cast<double>(used * stride), a.entries, sizeof(S));
            values_ = Buffer<S>(backend, used * stride);
            source = {slots.data(), static_cast<Index>(stride), values_.data()};
        }
        ids_ = Buffer<Id>(backend, rows);
        terms_ = Buffer<Term>(backend, capacity * pitch_);
        const auto keys = filled(backend, capacity, Hash{0});
        const auto examples = filled(backend, capacity, Index{-1});
        const Table<S, Terms> table{from,        source,          pitch_,       ids_.data(),
                                    keys.data(), examples.data(), terms_.data()};
        if (constexpr Index seeds = capacity / 4;
            rows > capacity) // the usual stencils get their places first
            backend.forEach(from.lanes.items(seeds), Enter<S, Terms>{table, rows / seeds}, grain);
        backend.forEach(items, Enter<S, Terms>{table}, grain);
        backend.forEach(capacity * pitch_, WriteStencil<S, Terms>{table});
        if (sumOnHost(backend, items, Verify<S, Terms>{table}, grain) > rows / 4)
            throw Declined("too few rows share their pattern");
    }

    [[nodiscard]] Footprint footprint() const override {
        const auto entries = static_cast<std::size_t>(this->master().entries);
        const char* const stored = values_.size() < entries * 3 / 4 ? "stencil, one triangle" : "stencil";
        return {stores ? stored : "stencil, shared values", ids_.bytes() + values_.bytes(),
                std::max(entries, values_.size())};
    }

    [[nodiscard]] Layout<S, Term> layout() const {
        return {this->master(), ids_.data(), terms_.data(), pitch_, values_.data(), reach_};
    }

    void apply(const S* x, S* y, const Epilogue<S>& epilogue) override {
        const CsrView<S>& a = this->master();
        if (pitch_ == shortBatch)
            multiplyRows(backend_, a.shape.rows, a.entries, Rows<S, Term, shortBatch>{layout()}, x, y,
                         epilogue);
        else
            multiplyRows(backend_, a.shape.rows, a.entries, Rows<S, Term, longBatch>{layout()}, x, y,
                         epilogue);
    }

    bool detach(std::span<const EditedRow> edited) override {
        forEditedRows<Detach>(backend_, edited, 1, ids_.data());
        return false;
    }

private:
    Backend& backend_;
    Index reach_;
    Index pitch_;
    Buffer<Id> ids_;
    Buffer<Term> terms_;
    Buffer<S> values_;
};

} // namespace nonzero::stencil
