#pragma once

#include "core/device/csr_view.hpp"
#include "core/product/tiles.hpp"

// Copies the entries in a range of columns into a panel.

namespace nonzero::panels {

template <class S>
struct Source {
    CsrView<S> a;
    Range columns;
    Index* starts;  ///< of each row's part, in the master; negative if it has none
    Index* offsets; ///< of each row in the stream, then its length
};

template <class S>
struct Count : Source<S> {
    NZ_SHARED void operator()(Index i) const {
        const Row<S> row = this->a.row(i);
        const Index begin = this->columns.begin > 0 ? row.lowerBound(this->columns.begin) : 0;
        const Index end =
            this->columns.end < this->a.shape.columns ? row.lowerBound(this->columns.end) : row.size;
        this->starts[i] = begin < end ? this->a.rowOffsets[i] + begin : -1;
        this->offsets[i] = larger(end - begin, 1);
    }
};

template <class S>
struct FindFirstRow : Source<S> {
    Panel<S> panel;

    NZ_SHARED void operator()(Index tile) const {
        panel.firstRows[tile] = countBelow(this->offsets + 1, panel.rows, tile * tileSize + 1);
    }
};

template <class S>
struct Copy : Source<S> {
    Panel<S> panel;

    NZ_SHARED void operator()(Index k) const {
        const Index tile = k / tileSize;
        const Index first = panel.firstRows[tile];
        const Index i =
            first + countBelow(this->offsets + first + 1, panel.firstRows[tile + 1] - first, k + 1);
        const bool inside = i < panel.rows;
        const Index entry = inside && this->starts[i] >= 0 ? this->starts[i] + (k - this->offsets[i]) : -1;
        const Index place = tile * tileSize + placeInTile(k % tileSize);
        panel.codes[place] = (entry >= 0 ? static_cast<unsigned>(this->a.columns[entry]) : blank) |
                             (inside && k + 1 == this->offsets[i + 1] ? endsRow : 0);
        if (panel.values != nullptr)
            panel.values[place] = entry >= 0 ? this->a.values[entry] : 0;
    }
};

template <class S>
struct CountOtherThanOne {
    const S* values;
    NZ_SHARED Index operator()(Index k) const { return values[k] == 1 ? 0 : 1; }
};

template <class S>
class PackedPanel {
public:
    /// The source's `offsets` and `starts` are scratch.
    template <class Backend>
    PackedPanel(Backend& backend, const Source<S>& source, bool valued)
        : rows_(source.a.shape.rows), columns_(source.columns) {
        backend.forEach(rows_, Count<S>{source});
        backend.scan(source.offsets, rows_ + 1);
        const Index tiles = groupsOf(downloadedItem(backend, source.offsets + rows_), tileSize);
        codes_ = Buffer<unsigned>(backend, tiles * tileSize);
        values_ = Buffer<S>(backend, valued ? codes_.size() : 0);
        firstRows_ = Buffer<Index>(backend, tiles + 1);
        backend.forEach(tiles + 1, FindFirstRow<S>{source, view()});
        backend.forEach(tiles * tileSize, Copy<S>{source, view()});
    }

    [[nodiscard]] Panel<S> view() const {
        return {static_cast<Index>(codes_.size() / tileSize),
                rows_,
                codes_.data(),
                values_.data(),
                firstRows_.data(),
                columns_.begin > 0};
    }
    [[nodiscard]] Range columns() const { return columns_; }
    [[nodiscard]] std::size_t bytes() const { return codes_.bytes() + values_.bytes() + firstRows_.bytes(); }

private:
    Index rows_;
    Range columns_;
    Buffer<unsigned> codes_;
    Buffer<S> values_;
    Buffer<Index> firstRows_;
};

} // namespace nonzero::panels
