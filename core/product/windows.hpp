#pragma once

#include "core/product/edited_rows.hpp"
#include "core/product/segments.hpp"
#include "core/product/survey.hpp"

#include <format>

// For long rows that keep to a band, such as those of a tall matrix's transpose. x is read once and in order,
// and two bytes name a column.

namespace nonzero::windows {

/// Counts the windows that a row crosses.
template <class S>
struct Cross : Layout<S> {
    CsrView<S> a;

    NZ_SHARED double operator()(Index i) const {
        const Row<S> row = a.row(i);
        const Range own =
            row.size > 0 ? Range{row.columns[0] / this->width, row.columns[row.size - 1] / this->width + 1}
                         : Range{};
        this->crossed[i] = own;
        return own.end - own.begin;
    }
};

/// Leaves in each window's `firstRows` how many rows there are from its first on, and in `firstSegments` how
/// many up to its last. Only a row whose neighbour does not cross the window can be either.
template <class S>
struct Reach : Layout<S> {
    Index rows;

    NZ_SHARED void operator()(Index i) const {
        const Range own = this->crossed[i];
        const Range above = i > 0 ? this->crossed[i - 1] : Range{};
        const Range below = i + 1 < rows ? this->crossed[i + 1] : Range{};
        for (Index window = own.begin; window < own.end; ++window) {
            if (window < above.begin || window >= above.end)
                raiseAtomically(this->firstRows + window, rows - i);
            if (window < below.begin || window >= below.end)
                raiseAtomically(this->firstSegments + window, i + 1);
        }
    }
};

/// Turns those into the window's first row and its number of segments.
template <class S>
struct CountSegments : Layout<S> {
    Index rows;

    NZ_SHARED double operator()(Index window) const {
        this->firstRows[window] = rows - this->firstRows[window];
        this->firstSegments[window] = larger(this->firstSegments[window] - this->firstRows[window], 0);
        return this->firstSegments[window];
    }
};

template <class S>
struct Source : Layout<S> {
    CsrView<S> a;

    [[nodiscard]] NZ_SHARED Row<S> entriesOf(Index segment) const {
        const Index window = this->windowOf(segment);
        const Index i = this->firstRows[window] + (segment - this->firstSegments[window]);
        const Row<S> row = a.row(i);
        const Index end = window + 1 < this->windows ? row.lowerBound((window + 1) * this->width) : row.size;
        return a.between(a.rowOffsets[i] + row.lowerBound(window * this->width), a.rowOffsets[i] + end);
    }
};

template <class S>
struct CountChunks : Source<S> {
    NZ_SHARED void operator()(Index segment) const {
        this->offsets[segment] = (this->entriesOf(segment).size + chunkSize - 1) / chunkSize;
    }
};

template <class S>
struct Copy : Source<S> {
    NZ_SHARED void operator()(Index segment) const {
        const Row<S> entries = this->entriesOf(segment);
        for (Index done = 0, next = this->offsets[segment]; done < entries.size; done += chunkSize, ++next) {
            Chunk chunk{};
            NZ_UNROLL
            for (int k = 0; k < chunkSize; ++k) {
                const bool inside = done + k < entries.size;
                chunk[k] =
                    static_cast<std::uint16_t>(inside ? entries.columns[done + k] % this->width : blank);
                if (inside && this->values != nullptr)
                    this->values[std::size_t{chunkSize} * next + k] = entries.values[done + k];
            }
            this->chunks[next] = chunk;
        }
    }
};

template <class Backend, class S>
class Packed final : public Storage<S> {
public:
    Packed(Backend& backend, CsrView<S> a, const Survey& survey, Index vectors)
        : Storage<S>(a), backend_(backend), edited_(backend),
          together_(groupsOf(vectors, groupsOf(vectors, panels::bundleWidth))),
          width_(std::min(static_cast<Index>(backend.windowBytes() / sizeof(S)) / together_, blank) /
                 warpWidth * warpWidth) {
        const Index rows = a.shape.rows;
        const Index windows = groupsOf(a.shape.columns, width_);
        const auto requireFew = [&](double segments) {
            constexpr double harmless = 1 << 14;
            if (segments > std::clamp(2.0 * rows + a.entries / 4.0, harmless, 1e9))
                throw Declined("its rows have too few entries for the columns that they span");
        };
        requireRoom(backend, static_cast<double>(rows) * sizeof(Range));
        crossed_ = Buffer<Range>(backend, rows);
        firstRows_ = filled(backend, windows, Index{0});
        firstSegments_ = filled(backend, windows + 1, Index{0});
        requireFew(sumOnHost(backend, rows, Cross<S>{layout(), a}));
        backend.forEach(rows, Reach<S>{layout(), rows});
        const double segments = sumOnHost(backend, windows, CountSegments<S>{layout(), rows});
        requireFew(segments);
        backend.scan(firstSegments_.data(), windows + 1);
        segments_ = static_cast<Index>(segments);

        requireRoom(backend, segments * static_cast<double>(sizeof(Index) + together_ * sizeof(S)));
        sums_ = Buffer<S>(backend, static_cast<std::size_t>(segments_) * together_);
        offsets_ = filled(backend, segments_ + 1, Index{0});
        backend.forEach(segments_, CountChunks<S>{{layout(), a}});
        backend.scan(offsets_.data(), segments_ + 1);
        const auto places = std::size_t{chunkSize} * downloadedItem(backend, offsets_.data() + segments_);
        const bool valued = needsValues(backend, a, survey);
        requireLittlePadding(backend, static_cast<double>(places), a.entries,
                             sizeof(std::uint16_t) + (valued ? sizeof(S) : 0));
        chunks_ = Buffer<Chunk>(backend, places / chunkSize);
        values_ = Buffer<S>(backend, valued ? places : 0);
        backend.forEach(segments_, Copy<S>{{layout(), a}});
    }

    [[nodiscard]] Footprint footprint() const override {
        return {std::format("{} {}{}", firstRows_.size(), firstRows_.size() == 1 ? "window" : "windows",
                            values_.size() > 0 ? "" : ", no values"),
                firstRows_.bytes() + firstSegments_.bytes() + crossed_.bytes() + offsets_.bytes() +
                    chunks_.bytes() + values_.bytes(),
                chunks_.size() * chunkSize};
    }

    void apply(const S* x, S* y, const Epilogue<S>& epilogue) override {
        applyToColumns(x, y, 1);
        runEpilogue(backend_, this->master().shape.rows, y, epilogue);
    }

    void applyToColumns(const S* x, S* y, Index columns) override {
        const Shape shape = this->master().shape;
        for (std::ptrdiff_t k = 0; k < columns; k += together_) {
            const auto vectors = std::min(together_, static_cast<Index>(columns - k));
            backend_.sumSegments(
                layout(),
                Operands<S>{
                    x + k * shape.columns, sums_.data(), nullptr, {segments_, shape.columns}, vectors});
            backend_.forEach(
                shape.rows,
                SumRow<S>{layout(),
                          {sums_.data(), y + k * shape.rows, nullptr, {shape.rows, segments_}, vectors}});
        }
        edited_.recompute(this->master(), x, y, columns);
    }

    bool detach(std::span<const EditedRow> rows) override {
        edited_.add(rows);
        return true;
    }

private:
    [[nodiscard]] Layout<S> layout() const {
        return {width_,
                static_cast<Index>(firstRows_.size()),
                firstRows_.data(),
                firstSegments_.data(),
                crossed_.data(),
                offsets_.data(),
                chunks_.data(),
                values_.data()};
    }

    Backend& backend_;
    EditedRows<Backend, S> edited_;
    Index together_; ///< vectors that one pass multiplies
    Index width_;
    Index segments_ = 0;
    Buffer<Index> firstRows_;
    Buffer<Index> firstSegments_;
    Buffer<Range> crossed_;
    Buffer<Index> offsets_;
    Buffer<Chunk> chunks_;
    Buffer<S> values_;
    Buffer<S> sums_; ///< of the segments
};

} // namespace nonzero::windows
