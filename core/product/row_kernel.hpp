#pragma once

#include "core/product/storage.hpp"

// Formats that find a whole row's sum in one item share this kernel, and so every epilogue. Each gives a
// functor from an item and x to a RowSum.

namespace nonzero {

template <class S>
struct RowSum {
    static constexpr Index none = -1;

    Index row;
    S sum;
};

/// Entries `first`, first + step, and so on, before `end`, of the master's arrays, times x.
template <class S>
NZ_SHARED S sumEntries(const CsrView<S>& a, const S* x, Index first, Index end, Index step = 1) {
    S sum = 0;
    if (a.values == nullptr)
        for (std::int64_t k = first; k < end; k += step)
            sum += x[a.columns[k]];
    else
        for (std::int64_t k = first; k < end; k += step)
            sum += a.values[k] * x[a.columns[k]];
    return sum;
}

template <class S>
NZ_SHARED S sumRow(const CsrView<S>& a, const S* x, Index i) {
    return sumEntries(a, x, a.rowOffsets[i], a.rowOffsets[i + 1]);
}

template <class S, class Rows, class Then>
struct FusedProduct : Then {
    static constexpr int residentBlocks = residentBlocksOf<Rows>;
    Rows rows;
    const S* x;
    S* y;

    NZ_SHARED auto operator()(Index item) const {
        const RowSum<S> found = rows(item, x);
        if (found.row == RowSum<S>::none)
            return decltype(Then::operator()(item, found.sum))();
        if constexpr (!Then::replaces)
            y[found.row] = found.sum;
        return Then::operator()(found.row, found.sum);
    }
};

template <class Backend, class Rows>
concept Sweeps = requires { &Backend::sweeps, &Rows::sweep; };

/// For formats that can also sweep a run of rows: an item is such a run.
template <class S, class Rows, class Then>
struct SweptProduct : Then {
    static constexpr Index length = 512;
    Rows rows;
    Index count;
    const S* x;
    S* y;

    auto operator()(Index item) const {
        const Range run{item * length, item * length + std::min(length, count - item * length)};
        rows.sweep(run, x, y);
        using Sum = decltype(Then::operator()(item, S{}));
        if constexpr (std::is_void_v<Sum>) {
            for (Index i = run.begin; i < run.end; ++i)
                Then::operator()(i, y[i]);
        } else {
            Sum sum{};
            for (Index i = run.begin; i < run.end; ++i)
                sum = sum + Then::operator()(i, y[i]);
            return sum;
        }
    }
};

/// How many of `items` that share a matrix's entries are worth a CPU's thread.
inline Index grainOf(Index items, Index entries) {
    constexpr Index entriesPerGrain = 16 << 10;
    return std::max(1, entriesPerGrain / (entries / std::max(items, 1) + 4));
}

template <class Backend, class S, class Rows>
void multiplyRows(Backend& backend, Index items, Index entries, const Rows& rows, const S* x, S* y,
                  const Epilogue<S>& epilogue) {
    const auto run = [&]<class Then>(const Then& then) {
        if constexpr (Sweeps<Backend, Rows>) {
            using Swept = SweptProduct<S, Rows, Then>;
            if (const Index runs = groupsOf(items, Swept::length); backend.sweeps())
                return launch(backend, runs, Swept{then, rows, items, x, y}, grainOf(runs, entries));
        }
        launch(backend, items, FusedProduct<S, Rows, Then>{then, rows, x, y}, grainOf(items, entries));
    };
    std::visit(run, epilogue);
}

} // namespace nonzero
