#pragma once

#include "core/product/row_kernel.hpp"

namespace nonzero {

/// Recomputes some rows of a product from the master. Long rows are cut into pieces, so that none holds up
/// the rest.
template <class Backend, class S>
class EditedRows {
public:
    struct Piece {
        Index row;
        Index number;
        Index of;
    };

    struct SumPiece {
        CsrView<S> a;
        const Piece* pieces;
        const S* x;
        S* sums;

        NZ_SHARED void operator()(Index item) const {
            constexpr Index lanes = Backend::mostLanes;
            const Piece piece = pieces[item / lanes];
            const auto cut = [&](std::int64_t number) {
                return a.rowOffsets[piece.row] +
                       static_cast<Index>(number * a.rowLength(piece.row) / piece.of);
            };
            const S sum = sumOverLanes(
                sumEntries(a, x, cut(piece.number) + item % lanes, cut(piece.number + 1), lanes), lanes);
            if (item % lanes == 0)
                sums[item / lanes] = sum;
        }
    };

    struct Join {
        const Piece* pieces;
        const S* sums;
        S* y;

        NZ_SHARED void operator()(Index item) const {
            constexpr Index lanes = Backend::mostLanes;
            const Index first = item / lanes;
            const Piece piece = pieces[first];
            if (piece.number > 0)
                return;
            S sum = 0;
            for (Index k = item % lanes; k < piece.of; k += lanes)
                sum += sums[first + k];
            sum = sumOverLanes(sum, lanes);
            if (item % lanes == 0)
                y[piece.row] = sum;
        }
    };

    explicit EditedRows(Backend& backend) : backend_(backend) {}

    void add(std::span<const EditedRow> rows) {
        constexpr Index pieceLength = 256;
        for (const auto [row, length] : rows)
            for (Index number = 0, of = length / pieceLength + 1; number < of; ++number)
                list_.push_back({row, number, of});
        pieces_ = uploaded(backend_, list_.data(), list_.size());
        sums_ = Buffer<S>(backend_, list_.size());
    }

    void recompute(const CsrView<S>& a, const S* x, S* y, Index vectors = 1) {
        const auto count = static_cast<Index>(pieces_.size());
        for (Index k = 0; k < vectors; ++k, x += a.shape.columns, y += a.shape.rows) {
            backend_.forEach(count * Backend::mostLanes, SumPiece{a, pieces_.data(), x, sums_.data()}, 256);
            backend_.forEach(count * Backend::mostLanes, Join{pieces_.data(), sums_.data(), y});
        }
    }

private:
    Backend& backend_;
    std::vector<Piece> list_;
    Buffer<Piece> pieces_;
    Buffer<S> sums_;
};

} // namespace nonzero
