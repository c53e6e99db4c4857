#pragma once

#include "core/base/units.hpp"
#include "core/product/edited_rows.hpp"
#include "core/product/panels_packing.hpp"
#include "core/product/segments.hpp"
#include "core/product/survey.hpp"

#include <bit>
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

/// A stray row crosses far more windows than the usual one, and would draw the rows between into them all.
template <class S>
struct MarkStrays : Layout<S> {
    double usual;
    Index* marks;

    NZ_SHARED void operator()(Index i) const {
        const Range own = this->crossed[i];
        marks[i] = own.end - own.begin > 8 * usual + 2 ? 1 : 0;
    }
};

template <class S>
struct SetAside : Layout<S> {
    CsrView<S> a;
    const Index* places; ///< the marks, scanned
    EditedRow* strays;

    NZ_SHARED void operator()(Index i) const {
        if (places[i] == places[i + 1])
            return;
        strays[places[i]] = {i, a.rowLength(i)};
        this->crossed[i] = {};
    }
};

/// Finds each window's first and last row, both as maxima: `firstRows` gets rows - first, and `firstSegments`
/// last + 1. A row can be the first only if the one above it does not cross the window; likewise the last.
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
        this->firstSegments[window] = larger(this->firstSegments[window] - this->firstRows[window], 0) + 1;
        return this->firstSegments[window];
    }
};

/// Leaves in each window's `firstTiles` how many places its rows take.
template <class S>
struct DefineSegments : Layout<S> {
    panels::Parts<S> parts;

    NZ_SHARED void operator()(Index segment) const {
        const Index window = this->windowOf(segment, this->firstSegments);
        if (segment + 1 == this->firstSegments[window + 1])
            return;
        const Index begin = window * this->width;
        parts.define(segment, this->firstRows[window] + (segment - this->firstSegments[window]),
                     {begin, begin + smaller(this->width, parts.a.shape.columns - begin)});
        addAtomically(this->firstTiles + window, parts.offsets[segment]);
    }
};

/// Turns that into a number of tiles, and defines the blank segment.
template <class S>
struct FillLastTile : Layout<S> {
    panels::Parts<S> parts;

    NZ_SHARED void operator()(Index window) const {
        const Index last = this->firstSegments[window + 1] - 1;
        parts.starts[last] = -1;
        parts.offsets[last] = panels::tileSize - this->firstTiles[window] % panels::tileSize;
        this->firstTiles[window] = this->firstTiles[window] / panels::tileSize + 1;
    }
};

template <class Backend, class S>
class Packed final : public Storage<S> {
public:
    Packed(Backend& backend, CsrView<S> a, const Survey& survey, Index vectors)
        : Storage<S>(a), backend_(backend), strays_(backend), edited_(backend),
          together_(groupsOf(vectors, groupsOf(vectors, panels::bundleWidth))),
          width_(std::min<Index>(static_cast<Index>(backend.windowBytes() / sizeof(S)) / together_,
                                 panels::blank<Code>) /
                 warpWidth * warpWidth) {
        const Index windows = groupsOf(a.shape.columns, width_);
        const Index segments = findSegments(windows);
        const bool valued = needsValues(backend, a, survey);
        const double places = static_cast<double>(a.entries) + segments + 1.0 * windows * panels::tileSize;
        requireLittlePadding(backend, places, a.entries, sizeof(Code) + (valued ? sizeof(S) : 0));
        requireRoom(backend, segments * static_cast<double>(2 * sizeof(Index) + sumBytes()));

        const Buffer<Index> starts(backend, segments);
        const auto offsets = filled(backend, segments + 1, Index{0});
        const panels::Parts<S> parts{a, segments, starts.data(), offsets.data(), width_};
        firstTiles_ = filled(backend, windows + 1, Index{0});
        backend.forEach(segments, DefineSegments<S>{layout(), parts});
        backend.forEach(windows, FillLastTile<S>{layout(), parts});
        backend.scan(firstTiles_.data(), windows + 1);
        panel_ = {backend, parts, valued};
        sums_ = Buffer<std::byte>(backend, sumBytes() * segments);
        carries_ = Buffer<std::byte>(backend, sumBytes() * panel_.view().tiles);
    }

    [[nodiscard]] Footprint footprint() const override {
        return {std::format("{} {}{}", firstRows_.size(), firstRows_.size() == 1 ? "window" : "windows",
                            panel_.view().values != nullptr ? "" : ", no values"),
                firstRows_.bytes() + firstSegments_.bytes() + firstTiles_.bytes() + crossed_.bytes() +
                    panel_.bytes(),
                panel_.places()};
    }

    void apply(const S* x, S* y, const Epilogue<S>& epilogue) override {
        applyToColumns(x, y, 1);
        runEpilogue(backend_, this->master().shape.rows, y, epilogue);
    }

    void applyToColumns(const S* x, S* y, Index columns) override {
        constexpr std::array<void (Packed::*)(const S*, S*), panels::bundleWidth> byWidth{
            &Packed::multiply<1>, &Packed::multiply<2>, &Packed::multiply<3>, &Packed::multiply<4>};
        const Shape shape = this->master().shape;
        for (std::ptrdiff_t k = 0; k < columns; k += together_)
            (this->*byWidth.at(std::min<std::size_t>(together_, columns - k) - 1))(x + k * shape.columns,
                                                                                   y + k * shape.rows);
        strays_.recompute(this->master(), x, y, columns);
        edited_.recompute(this->master(), x, y, columns);
    }

    bool detach(std::span<const EditedRow> rows) override {
        edited_.add(rows);
        return true;
    }

private:
    /// Finds the rows of each window, and returns the number of segments.
    Index findSegments(Index windows) {
        const CsrView<S>& a = this->master();
        const Index rows = a.shape.rows;
        const auto requireFew = [&](double segments) {
            constexpr double harmless = 1 << 14;
            if (segments > std::clamp(2.0 * rows + a.entries / 4.0, harmless, 1e9))
                throw Declined(std::format(
                    "its entries fill too little of the band that they span: the gaps would take {}",
                    formatBytes(static_cast<std::size_t>(segments) * (sizeof(Code) + sumBytes()))));
            return static_cast<Index>(segments);
        };
        requireRoom(backend_, static_cast<double>(rows) * sizeof(Range));
        crossed_ = Buffer<Range>(backend_, rows);
        firstRows_ = filled(backend_, windows, Index{0});
        firstSegments_ = filled(backend_, windows + 1, Index{0});
        const Index crossings = requireFew(sumOnHost(backend_, rows, Cross<S>{layout(), a}));
        setStraysAside(static_cast<double>(crossings) / rows);
        backend_.forEach(rows, Reach<S>{layout(), rows});
        const Index segments = requireFew(sumOnHost(backend_, windows, CountSegments<S>{layout(), rows}));
        backend_.scan(firstSegments_.data(), windows + 1);
        return segments;
    }

    /// If they are few, they are read from the master.
    void setStraysAside(double usualCrossings) {
        const Index rows = this->master().shape.rows;
        const auto marks = filled(backend_, rows + 1, Index{0});
        backend_.forEach(rows, MarkStrays<S>{layout(), usualCrossings, marks.data()});
        backend_.scan(marks.data(), rows + 1);
        const auto count = static_cast<std::size_t>(downloadedItem(backend_, marks.data() + rows));
        if (count == 0 || count > fewRowsOf(rows))
            return;
        const Buffer<EditedRow> strays(backend_, count);
        backend_.forEach(rows, SetAside<S>{layout(), this->master(), marks.data(), strays.data()});
        strays_.add(downloaded(backend_, strays));
    }

    /// Of a Bundle, which is padded to a power of two.
    [[nodiscard]] std::size_t sumBytes() const { return std::bit_ceil(together_ * sizeof(S)); }

    template <int Width>
    void multiply(const S* x, S* y) { // NOLINT(readability-non-const-parameter): SumRow writes it
        using Vectors = Operands<S, Width>;
        using Sum = Vectors::Sum;
        const Shape shape = this->master().shape;
        const Layout<S> all = layout();
        const Vectors operands{x, shape.columns, reinterpret_cast<Sum*>(sums_.data()),
                               reinterpret_cast<Sum*>(carries_.data())};
        backend_.sumTiles(all, operands);
        backend_.addCarries(all.panel, operands);
        backend_.forEach(shape.rows,
                         SumRow<S, Width>{all, operands.sums, y, static_cast<std::size_t>(shape.rows)});
    }

    [[nodiscard]] Layout<S> layout() const {
        return {width_,
                static_cast<Index>(firstRows_.size()),
                firstRows_.data(),
                firstSegments_.data(),
                firstTiles_.data(),
                crossed_.data(),
                panel_.view()};
    }

    Backend& backend_;
    EditedRows<Backend, S> strays_;
    EditedRows<Backend, S> edited_;
    Index together_; ///< vectors that one pass multiplies
    Index width_;
    Buffer<Index> firstRows_;
    Buffer<Index> firstSegments_;
    Buffer<Index> firstTiles_;
    Buffer<Range> crossed_;
    panels::PackedPanel<S, Code> panel_;
    Buffer<std::byte> sums_; ///< of the segments
    Buffer<std::byte> carries_;
};

} // namespace nonzero::windows
