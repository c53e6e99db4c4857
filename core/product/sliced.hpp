#pragma once

#include "core/base/hash.hpp"
#include "core/product/row_kernel.hpp"

// For meshes: sliced ELL with rows sorted by length within windows (SELL-C-σ of Kreutzer et al., 2014), so
// that padding is slight. A window's columns lie in a few pages of x, so two bytes name a page and a place in
// it.

namespace nonzero::sliced {

inline constexpr Index windowRows = 256;
inline constexpr Index pageBits = 10;
inline constexpr Index pagesPerWindow = 1 << (16 - pageBits);
inline constexpr int batch = 8; ///< entries whose loads are in flight together

/// The row that an item works on.
struct alignas(2) Seat {
    static constexpr std::uint8_t fromMaster = 255; ///< as a length: too long, too scattered, or edited

    std::uint8_t row; ///< within the window
    std::uint8_t length;
};

template <class S>
struct Layout {
    CsrView<S> master;
    Seat* seats;
    Index* sliceOffsets; ///< in rows of 32 places
    Index* pages;        ///< of each window, by their first columns
    std::uint16_t* columns;
    S* values;

    /// The k-th entry of the item's row is 32 k places further.
    [[nodiscard]] NZ_SHARED std::size_t firstPlace(Index item) const {
        return static_cast<std::size_t>(sliceOffsets[item / warpWidth]) * warpWidth + item % warpWidth;
    }
    [[nodiscard]] NZ_SHARED Index* pagesOf(Index item) const {
        return pages + item / windowRows * pagesPerWindow;
    }
    [[nodiscard]] NZ_SHARED static Index rowOf(Index item, Seat seat) {
        return item / windowRows * windowRows + seat.row;
    }
};

template <class S>
struct Rows : Layout<S> {
    NZ_SHARED RowSum<S> operator()(Index item, const S* x) const {
        const Seat seat = this->seats[item];
        std::size_t place = this->firstPlace(item);
        const Index i = this->rowOf(item, seat);
        if (i >= this->master.shape.rows)
            return {RowSum<S>::none, 0};
        if (seat.length == Seat::fromMaster)
            return {i, sumRow(this->master, x, i)};
        const Index* const ownPages = this->pagesOf(item);
        S sum = 0;
        for (Index left = seat.length; left > 0; left -= batch, place += batch * warpWidth) {
            Few<unsigned, batch> codes;
            Few<S, batch> entries;
            NZ_UNROLL
            for (int k = 0; k < batch; ++k) {
                codes[k] = k < left ? readOnce(this->columns + place + k * warpWidth) : 0;
                entries[k] = k < left ? readOnce(this->values + place + k * warpWidth) : 0;
            }
            NZ_UNROLL
            for (int k = 0; k < batch; ++k) {
                const Index column = ownPages[codes[k] >> pageBits] + codes[k] % (1U << pageBits);
                sum += entries[k] * (k < left ? x[column] : 0);
            }
        }
        return {i, sum};
    }
};

/// Seats a window's rows, the longest first, by counting; and notes the width of each slice.
template <class S>
struct Arrange : Layout<S> {
    [[nodiscard]] NZ_SHARED Index lengthOf(Index i) const {
        return i < this->master.shape.rows ? smaller<Index>(this->master.rowLength(i), Seat::fromMaster) : 0;
    }

    NZ_SHARED void operator()(Index window) const {
        const Index first = window * windowRows;
        // A warp that works on many windows should not get the longest slice of each.
        const Index turn = static_cast<Index>(stirred(0, window) % (windowRows / warpWidth)) * warpWidth;
        Few<std::uint16_t, Seat::fromMaster + 1> next{};
        for (Index k = 0; k < windowRows; ++k)
            ++next[lengthOf(first + k)];
        for (Index length = Seat::fromMaster - 1, taken = 0; length >= -1; --length) {
            std::uint16_t& count = next[length >= 0 ? length : Seat::fromMaster];
            taken += count;
            count = static_cast<std::uint16_t>(taken - count);
        }
        for (Index k = 0; k < windowRows; ++k) {
            const Index length = lengthOf(first + k);
            const Index item = first + (next[length]++ + turn) % windowRows;
            this->seats[item] = {static_cast<std::uint8_t>(k), static_cast<std::uint8_t>(length)};
            if (item % warpWidth == 0)
                this->sliceOffsets[item / warpWidth] = length == Seat::fromMaster ? 0 : length;
        }
    }
};

/// Copies a row's entries. Counts those that stay in the master.
template <class S>
struct Copy : Layout<S> {
    /// Negative if the window has no page left.
    NZ_SHARED static Index slotOf(Index* ownPages, Index column) {
        const Index page = column >> pageBits;
        for (Index probe = 0; probe < pagesPerWindow; ++probe) {
            const Index slot = (page + page / pagesPerWindow * 7 + probe) % pagesPerWindow;
            if (claim(ownPages + slot, Index{-1}, page << pageBits) == page << pageBits)
                return slot;
        }
        return -1;
    }

    NZ_SHARED Index operator()(Index item) const {
        Seat& seat = this->seats[item];
        const Index i = this->rowOf(item, seat);
        if (i >= this->master.shape.rows)
            return 0;
        const Row<S> row = this->master.row(i);
        const std::size_t first = this->firstPlace(item);
        bool fits = seat.length != Seat::fromMaster;
        Index page = -1;
        Index slot = 0;
        for (Index done = 0; fits && done < row.size; done += batch) {
            Few<Index, batch> columns;
            Few<S, batch> values;
            NZ_UNROLL
            for (int k = 0; k < batch; ++k) {
                columns[k] = row.columns[smaller(done + k, row.size - 1)];
                values[k] = row.value(smaller(done + k, row.size - 1));
            }
            NZ_UNROLL
            for (int k = 0; k < batch; ++k) {
                if (done + k >= row.size)
                    break;
                if (columns[k] >> pageBits != page)
                    slot = slotOf(this->pagesOf(item), columns[k]);
                page = columns[k] >> pageBits;
                fits = fits && slot >= 0;
                const std::size_t place = first + (done + k) * warpWidth;
                this->columns[place] =
                    static_cast<std::uint16_t>(slot * (1 << pageBits) + columns[k] % (1 << pageBits));
                this->values[place] = values[k];
            }
        }
        if (!fits)
            seat.length = Seat::fromMaster;
        return fits ? 0 : row.size;
    }
};

struct Detach {
    const EditedRow* rows;
    Seat* seats;

    NZ_SHARED void operator()(Index k) const {
        const Index row = rows[k / windowRows].row;
        Seat& seat = seats[row - row % windowRows + k % windowRows];
        if (seat.row == row % windowRows)
            seat.length = Seat::fromMaster;
    }
};

template <class Backend, class S>
class Packed final : public Storage<S> {
public:
    Packed(Backend& backend, CsrView<S> a) : Storage<S>(a), backend_(backend) {
        requireRoom(backend, 4.0 * a.shape.rows);
        const Index windows = groupsOf(a.shape.rows, windowRows);
        const Index slices = windows * (windowRows / warpWidth);
        seats_ = Buffer<Seat>(backend, windows * windowRows);
        sliceOffsets_ = filled(backend, slices + 1, Index{0});
        pages_ = filled(backend, windows * pagesPerWindow, Index{-1});
        backend.forEach(windows, Arrange<S>{layout()}, 16);
        backend.scan(sliceOffsets_.data(), slices + 1);
        const auto places = std::size_t{warpWidth} * downloadedItem(backend, sliceOffsets_.data() + slices);
        requireLittlePadding(backend, static_cast<double>(places), a.entries,
                             sizeof(S) + sizeof(std::uint16_t));
        columns_ = Buffer<std::uint16_t>(backend, places);
        values_ = Buffer<S>(backend, places);
        if (sumOnHost(backend, items(), Copy<S>{layout()}, grainOf(items(), a.entries)) > a.entries / 4)
            throw Declined("its rows are too long, or their columns too scattered");
    }

    [[nodiscard]] Footprint footprint() const override {
        return {"sliced",
                seats_.bytes() + sliceOffsets_.bytes() + pages_.bytes() + columns_.bytes() + values_.bytes(),
                std::max<std::size_t>(values_.size(), this->master().entries)};
    }

    void apply(const S* x, S* y, const Epilogue<S>& epilogue) override {
        multiplyRows(backend_, items(), this->master().entries, Rows<S>{layout()}, x, y, epilogue);
    }

    bool detach(std::span<const EditedRow> edited) override {
        forEditedRows<Detach>(backend_, edited, windowRows, seats_.data());
        return false;
    }

private:
    [[nodiscard]] Index items() const { return static_cast<Index>(seats_.size()); }
    [[nodiscard]] Layout<S> layout() const {
        return {this->master(), seats_.data(),   sliceOffsets_.data(),
                pages_.data(),  columns_.data(), values_.data()};
    }

    Backend& backend_;
    Buffer<Seat> seats_;
    Buffer<Index> sliceOffsets_;
    Buffer<Index> pages_;
    Buffer<std::uint16_t> columns_;
    Buffer<S> values_;
};

} // namespace nonzero::sliced
