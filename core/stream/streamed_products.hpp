#pragma once

#include "core/base/stopwatch.hpp"
#include "core/engine/device_csr.hpp"
#include "core/engine/device_matrix.hpp"
#include "core/engine/send_patch.hpp"
#include "core/product/edited_rows.hpp"
#include "core/stream/overlay.hpp"
#include "core/stream/panel_cache.hpp"

#include <format>

namespace nonzero {

/// Products with a stream of tiles. Their bits do not depend on which panels are resident, or on their size.
/// The stream is never rewritten: edited rows are computed once more from a small matrix of their own.
template <class Backend, class S>
class StreamedProducts final : public Multiplier<S> {
public:
    StreamedProducts(Backend& backend, Matrix<S> a, bool adjoint)
        : backend_(backend), packed_(std::move(a)), adjoint_(adjoint), stream_(backend, packed_, adjoint),
          carries_(backend, stream_.tiles()), cache_(backend, stream_) {}

    /// Returns the bytes sent, or nothing if so much has changed that it had better be made anew.
    std::optional<std::size_t> follow(const Matrix<S>& next) {
        const std::size_t most =
            256 + std::min(cache_.panelBytes(), bytes() / 16) / (sizeof(S) + sizeof(Index));
        edited_.reset();
        auto cells = changedCells(packed_, next, most);
        if (!cells || cells->empty())
            return cells ? std::optional<std::size_t>(0) : std::nullopt;
        if (adjoint_)
            for (auto& cell : *cells)
                cell = {cell.column, cell.row,
                        cell.value ? std::optional<S>(conjugate(*cell.value)) : std::nullopt};
        const auto overlay = overlayOf(stream_, std::move(*cells), most);
        if (!overlay)
            return std::nullopt;
        edited_ = std::make_unique<Edited>(backend_, *overlay);
        return edited_->entries.view().bytes() + edited_->rows.bytes();
    }

    [[nodiscard]] std::size_t bytes() const { return stream_.tiles() * stream_.tileBytes(); }
    [[nodiscard]] Residency residency() const { return {Holding::streamed, cache_.panels(), adjoint_}; }

    [[nodiscard]] Shape shape() const override { return stream_.shape(); }
    [[nodiscard]] ProductFormat format() const override { return ProductFormat::panels; }
    [[nodiscard]] Footprint footprint() const override {
        return {stream_.values(0) != nullptr ? "row panels" : "row panels, no values", bytes(),
                std::size_t{panels::tileSize} * stream_.tiles()};
    }

    void prepare(ProductFormat wanted, double /*products*/, Index /*vectors*/) override {
        if (wanted != ProductFormat::automatic && wanted != ProductFormat::panels)
            throw InputError(
                std::format("the format {} cannot hold this matrix: it does not fit on the device, "
                            "and only panels are streamed",
                            rowOf(productFormats, wanted).name));
        cache_.settle();
    }

    void apply(const S* x, S* y, const Epilogue<S>& epilogue) override {
        const auto from = [&](Index tile) { return Operands{x, y, carries_.data() + tile, shape(), 1}; };
        cache_.pass([&](const panels::Panel<S>& panel, Index tile) { backend_.sumTiles(panel, from(tile)); });
        backend_.addCarries(cache_.outline(), from(0));
        if (edited_) {
            edited_->product.recompute(edited_->entries.view(), x, edited_->sums.data());
            backend_.forEach(edited_->entries.shape.rows,
                             Scatter<S>{edited_->rows.data(), edited_->sums.data(), y});
        }
        runEpilogue(backend_, shape().rows, y, epilogue);
    }

private:
    using Operands = panels::Operands<S, 1, false>;

    struct Edited {
        DeviceCsr<S> entries;
        Buffer<Index> rows;
        Buffer<S> sums;
        EditedRows<Backend, S> product;

        Edited(Backend& backend, const Overlay<S>& overlay)
            : entries(backend, overlay.entries, !overlay.entries.allOnes()),
              rows(uploaded(backend, overlay.rows.data(), overlay.rows.size())), sums(backend, rows.size()),
              product(backend) {
            std::vector<EditedRow> all(rows.size());
            for (Index i = 0; i < entries.shape.rows; ++i)
                all[i] = {i, overlay.entries.row(i).size};
            product.add(all);
        }
    };

    Backend& backend_;
    Matrix<S> packed_;
    bool adjoint_;
    TileStream<S> stream_;
    Buffer<typename Operands::Sum> carries_;
    PanelCache<S> cache_;
    std::unique_ptr<Edited> edited_;
};

/// The operator of a matrix that need not fit on the device. Each side is packed when it is first used.
template <class Backend, class S>
class StreamedMatrix final : public DeviceMatrix<S> {
public:
    StreamedMatrix(Backend& backend, Matrix<S> a) : backend_(backend), host_(std::move(a)) {}

    [[nodiscard]] Shape shape() const override { return host_.shape(); }

    [[nodiscard]] Residency residency() const override {
        const auto& side = sides_[sides_[0] ? 0 : 1];
        return side ? side->residency() : Residency{Holding::streamed};
    }

    [[nodiscard]] std::size_t bytes() const override {
        return host_.entries() * (sizeof(Index) + (host_.allOnes() ? 0 : sizeof(S)));
    }

    Transfer follow(const Snapshot& system) override {
        const Stopwatch sending;
        const Matrix<S> before = std::exchange(host_, matrixOf<S>(system));
        Transfer transfer{.wholeBytes = bytes()};
        if (host_.unsharedPages(before).empty())
            return transfer;
        transfer.route = Route::scatter;
        for (auto& side : sides_) {
            const auto sent = side ? side->follow(host_) : 0;
            transfer.bytes += sent.value_or(transfer.wholeBytes);
            if (!sent) {
                transfer.route = Route::whole;
                side.reset();
            }
        }
        backend_.synchronize();
        transfer.seconds = sending.seconds();
        return transfer;
    }

    Multiplier<S>& products(bool adjoint) override {
        auto& side = sides_[adjoint ? 1 : 0];
        if (!side)
            side = std::make_unique<StreamedProducts<Backend, S>>(backend_, host_, adjoint);
        return *side;
    }

private:
    Backend& backend_;
    Matrix<S> host_;
    std::array<std::unique_ptr<StreamedProducts<Backend, S>>, 2> sides_;
};

} // namespace nonzero
