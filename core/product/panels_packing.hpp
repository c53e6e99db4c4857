#pragma once

#include "core/device/csr_view.hpp"
#include "core/product/tiles.hpp"

// Copies parts of the master's rows into the tiles of a panel, where each part is a row.

namespace nonzero::panels {

template <class S>
struct Parts {
    CsrView<S> a;
    Index count;
    Index* starts;  ///< of each part, in the master; negative if it has no entries
    Index* offsets; ///< of each part in the stream, then its length; before the scan, the parts' lengths
    Index period;   ///< a code holds column % period

    /// Makes `part` the entries of row i in `columns`.
    NZ_SHARED void define(Index part, Index i, Range columns) const {
        const Row<S> row = a.row(i);
        const Index begin = columns.begin > 0 ? row.lowerBound(columns.begin) : 0;
        const Index end = columns.end < a.shape.columns ? row.lowerBound(columns.end) : row.size;
        starts[part] = begin < end ? a.rowOffsets[i] + begin : -1;
        offsets[part] = larger(end - begin, 1);
    }
};

template <class S, class Code>
struct FindFirstRow : Parts<S> {
    Panel<S, Code> panel;

    NZ_SHARED void operator()(Index tile) const {
        panel.firstRows[tile] = countBelow(this->offsets + 1, panel.rows, tile * tileSize + 1);
    }
};

template <class S, class Code>
struct Copy : Parts<S> {
    Panel<S, Code> panel;

    NZ_SHARED void operator()(Index k) const {
        const Index tile = k / tileSize;
        const Index first = panel.firstRows[tile];
        const Index i =
            first + countBelow(this->offsets + first + 1, panel.firstRows[tile + 1] - first, k + 1);
        const bool inside = i < panel.rows;
        const Index entry = inside && this->starts[i] >= 0 ? this->starts[i] + (k - this->offsets[i]) : -1;
        const Index place = tile * tileSize + placeInTile<Code>(k % tileSize);
        const unsigned column = entry >= 0 ? this->a.columns[entry] % this->period : blank<Code>;
        panel.codes[place] =
            static_cast<Code>(column | (inside && k + 1 == this->offsets[i + 1] ? endsRow<Code> : 0));
        if (panel.values != nullptr)
            panel.values[place] = entry >= 0 ? this->a.values[entry] : 0;
    }
};

template <class S, class Code>
class PackedPanel {
public:
    PackedPanel() = default;

    /// Every part must be defined. Their `starts` and `offsets` are not needed afterwards.
    template <class Backend>
    PackedPanel(Backend& backend, const Parts<S>& parts, bool valued) : rows_(parts.count) {
        backend.scan(parts.offsets, rows_ + 1);
        const Index tiles = groupsOf(downloadedItem(backend, parts.offsets + rows_), tileSize);
        codes_ = Buffer<Code>(backend, tiles * tileSize);
        values_ = Buffer<S>(backend, valued ? codes_.size() : 0);
        firstRows_ = Buffer<Index>(backend, tiles + 1);
        backend.forEach(tiles + 1, FindFirstRow<S, Code>{parts, view()});
        backend.forEach(tiles * tileSize, Copy<S, Code>{parts, view()});
    }

    [[nodiscard]] Panel<S, Code> view(bool adds = false) const {
        return {static_cast<Index>(codes_.size() / tileSize),
                rows_,
                codes_.data(),
                values_.data(),
                firstRows_.data(),
                adds};
    }
    [[nodiscard]] std::size_t places() const { return codes_.size(); }
    [[nodiscard]] std::size_t bytes() const { return codes_.bytes() + values_.bytes() + firstRows_.bytes(); }

private:
    Index rows_ = 0;
    Buffer<Code> codes_;
    Buffer<S> values_;
    Buffer<Index> firstRows_;
};

} // namespace nonzero::panels
