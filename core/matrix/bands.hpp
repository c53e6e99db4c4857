#pragma once

#include "core/matrix/builder.hpp"

#include <format>
#include <numeric>
#include <utility>

// The builder's radix sort in two passes, each of which works within a core's cache. The first groups every
// batch by bands of rows, in place. The second gathers one band from all batches, sorts it and cuts it into
// pages. Both are stable, so sums do not depend on the number of threads.

namespace nonzero::bands {

/// Where each band's entries lie in one batch.
struct Grouping {
    bool byRows = false; ///< the batch came sorted
    Index firstBand = 0;
    std::vector<Index> offsets;     ///< of firstBand and the bands after it, then the batch's size
    std::atomic<Index> waiting = 0; ///< bands that have yet to take their entries

    [[nodiscard]] Range of(Index band) const {
        const Index k = band - firstBand;
        return k >= 0 && k + 1 < std::ssize(offsets) ? Range{offsets[k], offsets[k + 1]} : Range{};
    }
};

/// A stable counting sort. Neighbours mostly share a band, so it works through several lanes of the batch in
/// turn, lest each step wait for the counter that the last one changed.
template <class S>
void sortByBands(Triplets<S>& batch, int shift, Grouping& grouping, Triplets<S>& sorted) {
    constexpr std::size_t lanes = 4;
    const std::size_t size = batch.rows.size();
    const std::size_t length = size / lanes;
    std::vector<Index> places((grouping.offsets.size() - 1) * lanes + 1);
    const auto forEachEntry = [&, rows = batch.rows.data(), first = grouping.firstBand](auto visit) {
        for (std::size_t k = 0; k < length; ++k)
            for (std::size_t lane = 0; lane < lanes; ++lane)
                visit(lane * length + k, places[((rows[lane * length + k] >> shift) - first) * lanes + lane]);
        for (std::size_t k = lanes * length; k < size; ++k)
            visit(k, places[((rows[k] >> shift) - first) * lanes + lanes - 1]);
    };
    forEachEntry([](std::size_t, Index& count) { ++count; });
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
    for (std::size_t band = 0; band < grouping.offsets.size(); ++band)
        grouping.offsets[band] = places[band * lanes];
    sorted.rows.resize(size);
    sorted.columns.resize(size);
    sorted.values.resize(batch.values.size());
    forEachEntry([&, valued = !batch.values.empty()](std::size_t k, Index& next) {
        const Index place = next++;
        sorted.rows[place] = batch.rows[k];
        sorted.columns[place] = batch.columns[k];
        if (valued)
            sorted.values[place] = batch.values[k];
    });
    batch = sorted;
}

template <class S>
void groupByBands(Triplets<S>& batch, int shift, Grouping& grouping, Triplets<S>& scratch) {
    const auto& rows = batch.rows;
    if (rows.empty())
        return;
    grouping.byRows = std::ranges::is_sorted(rows);
    Index low = rows.front();
    Index high = rows.back();
    if (!grouping.byRows)
        for (const Index row : rows) {
            low = std::min(low, row);
            high = std::max(high, row);
        }
    const Index first = grouping.firstBand = low >> shift;
    auto& offsets = grouping.offsets;
    offsets.resize((high >> shift) - first + 2);
    if (grouping.byRows || offsets.size() == 2)
        for (Index k = 1; k < std::ssize(offsets); ++k)
            offsets[k] = static_cast<Index>(
                std::ranges::partition_point(rows, [&](Index row) { return row >> shift < first + k; }) -
                rows.begin());
    else
        sortByBands(batch, shift, grouping, scratch);
    grouping.waiting = std::transform_reduce(offsets.begin() + 1, offsets.end(), offsets.begin(), 0,
                                             std::plus(), std::not_equal_to());
}

/// One band of rows as plain CSR.
template <class S>
class Band {
public:
    /// Frees each batch that it is the last to take from, so that the pages can reuse the memory.
    void gather(Index band, Range rows, std::span<Triplets<S>> batches, std::span<Grouping> groupings) {
        rows_ = rows;
        parts_.clear();
        std::size_t size = 0;
        bool byRows = true;
        Index last = 0;
        for (std::size_t b = 0; b < batches.size(); ++b)
            if (const Range part = groupings[b].of(band); part.size() > 0) {
                parts_.emplace_back(b, part);
                size += part.size();
                byRows = byRows && groupings[b].byRows &&
                         std::exchange(last, batches[b].rows[part.end - 1]) <= batches[b].rows[part.begin];
                __builtin_prefetch(&batches[b].rows[part.begin]);
            }
        lengths_.assign(rows.size(), 0);
        ends_.assign(rows.size(), 0);
        columns_.resize(size);
        values_.resize(size);
        byRows ? append(batches) : scatter(batches);
        for (const auto& [b, part] : parts_)
            if (--groupings[b].waiting == 0)
                batches[b] = {};
    }

    /// Sorts each row and merges its duplicates. Returns whether any were summed.
    bool tidy(Duplicates duplicates) {
        Index from = 0;
        Index to = 0;
        for (Index k = 0; k < rows_.size(); from = ends_[k++]) {
            const auto columns = std::span(columns_).subspan(from, lengths_[k]);
            const auto strict = [&] {
                return std::ranges::adjacent_find(columns, std::greater_equal()) == columns.end();
            };
            bool clean = strict();
            if (!clean) {
                sortRow(columns, values_.data() + from);
                clean = strict();
            }
            if (!clean || to != from)
                lengths_[k] = mergeRow(rows_.begin + k, {from, ends_[k]}, to, duplicates);
            to += lengths_[k];
        }
        return to != from && duplicates == Duplicates::sum;
    }

    [[nodiscard]] std::vector<typename Matrix<S>::NewPage> pages(bool valued) const {
        std::vector<typename Matrix<S>::NewPage> pages;
        Index first = 0;
        for (auto rest = std::span(lengths_); !rest.empty();) {
            const auto lengths = rest.first(cutPage(rest));
            Array<Index> offsets(lengths.size() + 1);
            offsets[0] = 0;
            std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
            const Index size = offsets.back();
            Array<Index> columns(size);
            std::copy_n(columns_.data() + first, size, columns.data());
            Array<S> values(valued ? size : 0);
            std::copy_n(values_.data() + first, values.size(), values.data());
            pages.push_back({std::make_shared<const PatternPage>(std::move(offsets), std::move(columns)),
                             valued ? std::make_shared<const Array<S>>(std::move(values)) : nullptr});
            first += size;
            rest = rest.subspan(lengths.size());
        }
        return pages;
    }

    [[nodiscard]] std::size_t entries() const { return columns_.size(); }

private:
    void append(std::span<const Triplets<S>> batches) {
        Index end = 0;
        for (const auto& [b, part] : parts_) {
            const Triplets<S>& batch = batches[b];
            std::copy_n(&batch.columns[part.begin], part.size(), &columns_[end]);
            if (batch.values.empty())
                std::fill_n(&values_[end], part.size(), S{1});
            else
                std::copy_n(&batch.values[part.begin], part.size(), &values_[end]);
            for (const Index first = rows_.begin;
                 const Index row : std::span(batch.rows).subspan(part.begin, part.size()))
                ends_[row - first] = ++end;
        }
        end = 0;
        for (std::size_t k = 0; k < ends_.size(); end = ends_[k++]) {
            ends_[k] = std::max(ends_[k], end);
            lengths_[k] = ends_[k] - end;
        }
    }

    void scatter(std::span<const Triplets<S>> batches) {
        const Index first = rows_.begin;
        for (const auto& [b, part] : parts_) {
            for (const Index row : std::span(batches[b].rows).subspan(part.begin, part.size()))
                ++lengths_[row - first];
            __builtin_prefetch(&batches[b].columns[part.begin]);
            if (!batches[b].values.empty())
                __builtin_prefetch(&batches[b].values[part.begin]);
        }
        std::exclusive_scan(lengths_.begin(), lengths_.end(), ends_.begin(), 0);
        for (const auto& [b, part] : parts_) {
            const Triplets<S>& batch = batches[b];
            const bool valued = !batch.values.empty();
            for (Index k = part.begin, end = part.end; k < end; ++k) {
                const Index place = ends_[batch.rows[k] - first]++;
                columns_[place] = batch.columns[k];
                values_[place] = valued ? batch.values[k] : S{1};
            }
        }
    }

    void sortRow(std::span<Index> columns, S* values) {
        constexpr std::size_t shortRow = 32;
        keys_.resize(columns.size());
        copy_.assign(values, values + columns.size());
        for (std::size_t k = 0; k < columns.size(); ++k)
            keys_[k] = std::int64_t{columns[k]} << 32 | static_cast<std::int64_t>(k);
        const bool few = columns.size() <= shortRow;
        if (!few)
            std::ranges::sort(keys_);
        for (std::size_t k = 0; k < columns.size(); ++k) {
            const std::int64_t key = keys_[k];
            std::size_t place = k;
            if (few) { // counting the smaller keys has no branch to mispredict
                place = 0;
                for (const std::int64_t other : keys_)
                    place += other < key ? 1 : 0;
            }
            columns[place] = static_cast<Index>(key >> 32);
            values[place] = copy_[key & 0xFFFFFFFF];
        }
    }

    /// Moves a sorted row down to `to`, with one entry for each column. Returns its length.
    Index mergeRow(Index row, Range from, Index to, Duplicates duplicates) {
        Index end = to;
        for (Index k = from.begin; k < from.end; ++k) {
            if (end == to || columns_[end - 1] != columns_[k]) {
                columns_[end] = columns_[k];
                values_[end++] = values_[k];
                continue;
            }
            if (duplicates == Duplicates::refuse)
                throw InputError(std::format("the entry ({}, {}) is repeated", row + 1, columns_[k] + 1));
            if (duplicates == Duplicates::last)
                values_[end - 1] = values_[k];
            if (duplicates != Duplicates::sum)
                continue;
            values_[end - 1] += values_[k];
            if (!isFinite(values_[end - 1]))
                throw InputError(std::format("the repeated entries ({}, {}) overflow when summed", row + 1,
                                             columns_[k] + 1));
        }
        return end - to;
    }

    Range rows_;
    std::vector<std::pair<std::size_t, Range>> parts_; ///< a batch, and this band's entries in it
    Array<Index> lengths_;
    Array<Index> ends_;
    Array<Index> columns_;
    Array<S> values_;
    Array<std::int64_t> keys_;
    Array<S> copy_;
};

} // namespace nonzero::bands
