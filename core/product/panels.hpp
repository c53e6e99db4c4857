#pragma once

#include "core/product/edited_rows.hpp"
#include "core/product/panels_packing.hpp"
#include "core/product/survey.hpp"

#include <format>

// For graphs, and for several vectors at once. The work is shared by entries, not by rows; values that are
// all one are dropped; and where columns are scattered, each panel of them reads a part of x that stays in
// the cache.

namespace nonzero::panels {

struct Plan {
    Index panels = 1;
    bool interleaves = false; ///< several vectors are first copied side by side
};

template <class S>
Plan planFor(const CsrView<S>& a, const Survey& survey, Index vectors, std::size_t cacheBytes) {
    if (survey.banded())
        return {};
    const std::size_t xBytes = a.shape.columns * sizeof(S) * (vectors > 1 ? bundleWidth : 1);
    const auto worthwhile =
        std::max<std::size_t>(1, a.entries / a.shape.rows / 3); // each costs a pass over y
    // The more reads are scattered, the more it pays to leave room in the cache for what streams through it.
    const auto share = static_cast<std::size_t>(static_cast<double>(cacheBytes) * (1 - survey.scattered / 3));
    return {static_cast<Index>(
                std::min(std::min<std::size_t>(groupsOf(xBytes, share), a.shape.columns), worthwhile)),
            vectors > 1};
}

template <class S>
struct DefineParts : Parts<S> {
    Range columns;
    NZ_SHARED void operator()(Index i) const { this->define(i, i, columns); }
};

template <class S>
struct Interleave {
    Operands<S, bundleWidth, false> from;
    Index firstColumn;
    Bundle<S, bundleWidth>* to;

    NZ_SHARED void operator()(Index k) const {
        Bundle<S, bundleWidth> bundle{};
        NZ_UNROLL
        for (int vector = 0; vector < bundleWidth; ++vector)
            if (from.has(vector))
                bundle[vector] = readOnce(from.x + firstColumn + k +
                                          vector * static_cast<std::size_t>(from.shape.columns));
        to[k] = bundle;
    }
};

template <class Backend, class S>
class Packed final : public Storage<S> {
public:
    Packed(Backend& backend, CsrView<S> a, const Survey& survey, Plan plan)
        : Storage<S>(a), backend_(backend), edited_(backend), valued_(needsValues(backend, a, survey)) {
        const double rows = a.shape.rows;
        if (a.entries + rows + 2 * tileSize > std::numeric_limits<Index>::max())
            throw Declined("it has too many entries");
        requireRoom(backend, (a.entries + rows * plan.panels) *
                                     static_cast<double>(sizeof(unsigned) + (valued_ ? sizeof(S) : 0)) +
                                 2 * rows * sizeof(Index));
        const Buffer<Index> starts(backend, a.shape.rows);
        const auto offsets = filled(backend, a.shape.rows + 1, Index{0});
        const auto edge = [&](std::int64_t panel) {
            return static_cast<Index>(panel * a.shape.columns / plan.panels);
        };
        const Parts<S> parts{a, a.shape.rows, starts.data(), offsets.data(), a.shape.columns};
        Index mostTiles = 0;
        for (Index panel = 0; panel < plan.panels; ++panel) {
            const Range columns{edge(panel), edge(panel + 1)};
            backend.forEach(a.shape.rows, DefineParts<S>{parts, columns});
            panels_.push_back({{backend, parts, valued_}, columns});
            mostTiles = std::max(mostTiles, panels_.back().view().tiles);
        }
        carries_ = Buffer<Wide>(backend, mostTiles);
        interleaved_ = Buffer<Wide>(backend, plan.interleaves ? groupsOf(a.shape.columns, plan.panels) : 0);
    }

    [[nodiscard]] Footprint footprint() const override {
        Footprint footprint{std::format("{} {}{}", panels_.size(), panels_.size() > 1 ? "panels" : "panel",
                                        valued_ ? "" : ", no values")};
        for (const auto& panel : panels_) {
            footprint.bytes += panel.bytes();
            footprint.places += panel.places();
        }
        return footprint;
    }

    void apply(const S* x, S* y, const Epilogue<S>& epilogue) override {
        for (const auto& panel : panels_)
            sum(panel, operands<1, false>(x, y, 1));
        edited_.recompute(this->master(), x, y);
        runEpilogue(backend_, this->master().shape.rows, y, epilogue);
    }

    void applyToColumns(const S* x, S* y, Index columns) override {
        const Shape shape = this->master().shape;
        for (std::ptrdiff_t k = 0; k < columns; k += bundleWidth) {
            const auto vectors = std::min(bundleWidth, static_cast<Index>(columns - k));
            const auto plain =
                operands<bundleWidth, false>(x + k * shape.columns, y + k * shape.rows, vectors);
            for (const auto& panel : panels_)
                if (vectors == 1)
                    sum(panel, operands<1, false>(plain.x, plain.y, 1));
                else if (interleaved_.size() == 0)
                    sum(panel, plain);
                else
                    sum(panel, interleave(panel.columns, plain));
        }
        edited_.recompute(this->master(), x, y, columns);
    }

    bool detach(std::span<const EditedRow> rows) override {
        edited_.add(rows);
        return true;
    }

private:
    using Wide = Bundle<S, bundleWidth>;

    struct ColumnPanel : PackedPanel<S, unsigned> {
        Range columns;
    };

    template <int Width, bool Interleaved>
    Operands<S, Width, Interleaved> operands(const S* x, S* y, Index vectors) const {
        return {x, y, reinterpret_cast<Bundle<S, Width>*>(carries_.data()), this->master().shape, vectors};
    }

    /// One panel's part of x at a time, so that it is written to the cache and read from there.
    Operands<S, bundleWidth, true> interleave(Range columns, const Operands<S, bundleWidth, false>& plain) {
        backend_.forEach(columns.size(), Interleave<S>{plain, columns.begin, interleaved_.data()});
        auto side = operands<bundleWidth, true>(reinterpret_cast<const S*>(interleaved_.data()), plain.y,
                                                plain.vectors);
        side.firstColumn = columns.begin;
        return side;
    }

    template <class Vectors>
    void sum(const ColumnPanel& panel, const Vectors& vectors) {
        const Panel<S> view = panel.view(panel.columns.begin > 0);
        backend_.sumTiles(view, vectors);
        backend_.addCarries(view, vectors);
    }

    Backend& backend_;
    EditedRows<Backend, S> edited_;
    bool valued_;
    std::vector<ColumnPanel> panels_;
    Buffer<Wide> carries_;
    Buffer<Wide> interleaved_;
};

} // namespace nonzero::panels
