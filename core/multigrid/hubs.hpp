#pragma once

#include "core/multigrid/cycle.hpp"
#include "core/solve/entry_sums.hpp"
#include "core/solve/long_rows.hpp"

// A hub, such as a ground node or a constraint on the mean, is coupled to so many unknowns that it may fill
// the coarse levels in. The hierarchy is then built without the couplings of a few hubs. That changes A in
// only two or three directions for each, which the Krylov method takes care of.

namespace nonzero::multigrid {

/// A hub whose neighbours lie together, such as an electrode, reaches few aggregates, and is better left in.
/// Up to this length, that is tried first; but a constraint spoils the aggregates.
inline constexpr Index longestAggregatedHub = 10 * longestProductRow;

/// A matrix whose hubs are the rows of over `limit` entries.
struct WithHubs {
    CsrView<double> a;
    Index limit;

    [[nodiscard]] NZ_SHARED bool isHub(Index i) const { return a.rowLength(i) > limit; }
};

struct MarkHubs : WithHubs {
    Index* marks;
    NZ_SHARED void operator()(Index i) const { marks[i] = i < a.shape.rows && isHub(i) ? 1 : 0; }
};

/// None, if there are too many to leave out.
template <class Backend>
Array<Index> listHubs(Backend& backend, const WithHubs& matrix) {
    constexpr Index mostHubs = 100;
    const Index n = matrix.a.shape.rows;
    const Buffer<Index> numbers(backend, n + 1);
    backend.forEach(n + 1, MarkHubs{matrix, numbers.data()});
    backend.scan(numbers.data(), n + 1);
    const Index count = downloadedItem(backend, numbers.data() + n);
    if (count == 0 || count > mostHubs)
        return {};
    const Buffer<Index> list(backend, count);
    backend.forEach(n, ListMarked{numbers.data(), list.data()});
    return downloaded(backend, list);
}

struct Hubs {
    Index limit = 0;
    Array<Index> rows;
};

/// The rows that are far longer than the usual one or, if those are many, too long for a product.
template <class Backend>
Hubs hubsOf(Backend& backend, CsrView<double> a, Index longestRow) {
    const Index unusual = 100 + 16 * std::min(a.entries / a.shape.rows, longestProductRow);
    const auto above = [&](Index limit) {
        return Hubs{limit, longestRow > limit ? listHubs(backend, {a, limit}) : Array<Index>()};
    };
    if (Hubs hubs = above(unusual); !hubs.rows.empty() || unusual >= longestProductRow)
        return hubs;
    return above(longestProductRow);
}

struct CountWithoutHubs : WithHubs {
    Index* lengths;

    NZ_SHARED void operator()(Index i) const {
        const bool inside = i < a.shape.rows;
        Index length = inside && isHub(i) ? 1 : 0;
        if (inside && length == 0)
            for (Index k = a.rowOffsets[i]; k < a.rowOffsets[i + 1]; ++k)
                length += isHub(a.columns[k]) ? 0 : 1;
        lengths[i] = length;
    }
};

struct CopyWithoutHubs : WithHubs {
    double diagonal; ///< of each hub
    const Index* rowOffsets;
    Index* columns;
    double* values;

    NZ_SHARED void operator()(Index i) const {
        Index place = rowOffsets[i];
        if (isHub(i)) {
            columns[place] = i;
            values[place] = diagonal;
            return;
        }
        for (Index k = a.rowOffsets[i]; k < a.rowOffsets[i + 1]; ++k)
            if (!isHub(a.columns[k])) {
                columns[place] = a.columns[k];
                values[place++] = a.values[k];
            }
    }
};

/// A constraint may be all that kept the rest from floating, so one of its unknowns is grounded in its place.
/// A single item takes all hubs, since two may pick the same unknown.
struct Ground : WithHubs {
    const Index* hubs;
    Index count;
    CsrView<double> rest;
    double* values;

    NZ_SHARED void operator()(Index /*item*/) const {
        for (Index k = 0; k < count; ++k) {
            const Row<double> row = a.row(hubs[k]);
            const Index middle = row.size / 2 + (row.columns[row.size / 2] == hubs[k] ? 1 : 0);
            const Index j = row.columns[middle];
            if (const Index place = rest.row(j).find(j);
                place >= 0 && !isHub(j) && std::fabs(row.valueAt(hubs[k])) < std::fabs(row.values[middle]))
                values[rest.rowOffsets[j] + place] = 2 * a.valueAt(j, j);
        }
    }
};

struct CopyHubColumn : WithHubs {
    Index hub;
    double* to;
    NZ_SHARED void operator()(Index i) const { to[i] = isHub(i) ? 0 : a.valueAt(i, hub); }
};

struct MultiplyHubRow {
    CsrView<double> a;
    Index hub;
    const double* z;

    NZ_SHARED double operator()(Index k) const {
        const Row<double> row = a.row(hub);
        return k < row.size ? row.value(k) * z[row.columns[k]] : 0;
    }
};

/// Turns the cycle's division by `diagonal` into one by the hub's own size.
struct RescaleHubs {
    CsrView<double> a;
    const Index* hubs;
    const double* complements;
    double diagonal;
    double* z;

    NZ_SHARED void operator()(Index k) const {
        const Index hub = hubs[k];
        if (const double size = std::fabs(a.valueAt(hub, hub)) + complements[k]; size > 0)
            z[hub] *= std::fabs(diagonal) / size;
    }
};

/// M = diag(cycle on the rest, |d| + |r M⁻¹ c| for each hub), where d, r and c are its diagonal, row and
/// column: after Murphy, Golub and Wathen, "A Note on Preconditioning for Indefinite Linear Systems" (2000).
template <class Backend>
class CycleAroundHubs final : public Preconditioner<double> {
public:
    CycleAroundHubs(Backend& backend, Source source, Hubs hubs, const RowSummary& rows, const Nodes& nodes,
                    Record* record)
        : backend_(backend), source_(std::move(source)), hubs_(std::move(hubs)),
          list_(uploaded(backend, hubs_.rows.data(), hubs_.rows.size())),
          diagonal_((rows.negativeDiagonals > rows.positiveDiagonals ? -1 : 1) * std::sqrt(rows.largest) *
                    std::sqrt(rows.weakestRow)),
          rest_(backend, source_().shape, 0),
          cycle_(backend, [this] { return rest_.view(); }, copyRest(), nodes, record) {
        std::vector<double> complements(hubs_.rows.size());
        if (rows.undominatedRows > 0) // else d alone is the larger part
            std::ranges::transform(hubs_.rows, complements.begin(),
                                   [&](Index hub) { return complementOf(hub); });
        complements_ = uploaded(backend, complements.data(), complements.size());
    }

    bool follow(const RowSummary& /*rows*/, const Edits& edits) override {
        return !edits.many && listHubs(backend_, matrix()) == hubs_.rows && cycle_.follow(copyRest(), edits);
    }

    [[nodiscard]] bool exact() const override { return cycle_.exact(); }
    [[nodiscard]] bool hasRest() const override { return true; }

    void applyRest(double* z) override {
        cycle_.applyRest(z);
        backend_.forEach(count(), RescaleHubs{source_(), list_.data(), complements_.data(), diagonal_, z});
    }

private:
    [[nodiscard]] WithHubs matrix() const { return {source_(), hubs_.limit}; }
    [[nodiscard]] Index count() const { return static_cast<Index>(list_.size()); }

    /// Its arrays move only if their size changes, so that a recorded cycle outlives an edit of values.
    RowSummary copyRest() {
        const Index n = rest_.shape.rows;
        Index* const offsets = rest_.rowOffsets.data();
        backend_.forEach(n + 1, CountWithoutHubs{matrix(), offsets});
        backend_.scan(offsets, n + 1);
        if (const Index entries = downloadedItem(backend_, offsets + n); entries != rest_.view().entries) {
            rest_.columns = Buffer<Index>(backend_, entries);
            rest_.values = Buffer<double>(backend_, entries);
        }
        backend_.forEach(
            n, CopyWithoutHubs{matrix(), diagonal_, offsets, rest_.columns.data(), rest_.values.data()});
        backend_.forEach(1, Ground{matrix(), list_.data(), count(), rest_.view(), rest_.values.data()});
        const Buffer<double> rowScales(backend_, n);
        return sumOverRows(backend_, sums::Summarise<CsrView<double>>{rest_.view(), true, rowScales.data()});
    }

    double complementOf(Index hub) {
        const Index n = rest_.shape.rows;
        const Buffer<double> z(backend_, n);
        backend_.forEach(n, CopyHubColumn{matrix(), hub, z.data()});
        cycle_.applyRest(z.data());
        const double complement = sumOnHost(backend_, n, MultiplyHubRow{source_(), hub, z.data()});
        return isFinite(complement) ? std::fabs(complement) : 0;
    }

    Backend& backend_;
    Source source_;
    Hubs hubs_;
    Buffer<Index> list_;
    double diagonal_; ///< of each hub in the rest
    DeviceCsr<double> rest_;
    Cycle<Backend> cycle_;
    Buffer<double> complements_;
};

} // namespace nonzero::multigrid
