#pragma once

#include "core/base/hash.hpp"
#include "core/device/lanes.hpp"
#include "core/product/row_kernel.hpp"

// Finds the stencils of a matrix. A row's stencil lists a term for each entry: the column less the row, and
// the value itself, or where the value is stored relative to the row. Rows with equal lists share one id.

namespace nonzero::stencil {

using Id = std::uint16_t;

inline constexpr Index capacity = 2048;
inline constexpr Id fromMaster = capacity; ///< for rows that are too long, too rare, or edited
inline constexpr Index longestStencil = 127;
inline constexpr Index noTerm = std::numeric_limits<Index>::min();

/// The entry is `value`.
template <class S>
struct alignas(2 * sizeof(S)) SharedTerm {
    S value = 0;
    Index offset = noTerm;

    [[nodiscard]] NZ_SHARED Hash bits() const { return bitsOf(value); }
    NZ_SHARED S valueAt(const S* /*ofRow*/) const { return value; }
};

/// The entry of row i is values[i + place]. The values of a slot, one for each row, lie together.
template <class S>
struct alignas(8) StoredTerm {
    Index place = 0;
    Index offset = noTerm;

    [[nodiscard]] NZ_SHARED Hash bits() const { return static_cast<unsigned>(place); }
    NZ_SHARED S valueAt(const S* ofRow) const { return ofRow[place]; }
};

/// What the packing kernels share. A row that is too long, or does not exist, looks empty.
template <class S>
struct Source {
    CsrView<S> a;
    Lanes lanes;
    Index longest;

    [[nodiscard]] NZ_SHARED bool takes(Index i) const {
        return i < a.shape.rows && a.rowLength(i) <= longest;
    }
    [[nodiscard]] NZ_SHARED Range entriesOf(Index i) const {
        return takes(i) ? Range{a.rowOffsets[i], a.rowOffsets[i + 1]} : Range{};
    }
};

/// Gives each entry a slot: first those from the diagonal on, then those before it. If all of the latter
/// equal their mirror images, they get those entries' slots, and are not stored. Returns the slots used.
template <class S>
struct AssignSlots : Source<S> {
    static constexpr std::uint8_t mirrored = 0x80;
    std::uint8_t* slots;

    NZ_SHARED Largest operator()(Index item) const {
        const CsrView<S>& csr = this->a;
        const Index i = this->lanes.rowOf(item);
        const Index lane = this->lanes.laneOf(item);
        const Index step = this->lanes.count();
        const auto [first, end] = this->entriesOf(i);
        const Row<S> row = csr.between(first, end);
        const Index lower = placeOf(row, i, row.size / 2);
        Index unmatched = 0;
        for (Index k = lane; unmatched == 0 && k < lower; k += step) {
            const Index j = row.columns[k];
            const Row<S> other = csr.row(j);
            const Index image = placeOf(other, i, other.size - 1 - k); // its place in a symmetric stencil
            if (this->takes(j) && image < other.size && other.columns[image] == i &&
                bitsOf(other.value(image)) == bitsOf(row.value(k)))
                slots[first + k] =
                    static_cast<std::uint8_t>(mirrored | (image - placeOf(other, j, other.size / 2)));
            else
                unmatched = 1;
        }
        const bool mirrors = this->lanes.sum(unmatched) == 0;
        for (Index k = lane; k < row.size; k += step)
            if (k >= lower || !mirrors)
                slots[first + k] = static_cast<std::uint8_t>(k < lower ? row.size - lower + k : k - lower);
        return {mirrors ? row.size - lower : row.size};
    }

    NZ_SHARED static Index placeOf(const Row<S>& row, Index column, Index guess) {
        if (guess < 0 || guess >= row.size)
            return row.lowerBound(column);
        const std::int64_t better = std::int64_t{guess} + column - row.columns[guess]; // within a dense block
        return better >= 0 && better < row.size && row.columns[better] == column ? static_cast<Index>(better)
                                                                                 : row.lowerBound(column);
    }
};

template <class S>
struct SharedTerms {
    using Term = SharedTerm<S>;

    [[nodiscard]] NZ_SHARED Term termOf(const CsrView<S>& a, Index i, Index entry) const {
        return {a.value(entry), a.columns[entry] - i};
    }
    NZ_SHARED void store(const CsrView<S>& /*a*/, Index /*i*/, Index /*entry*/) const {}
};

template <class S>
struct StoredTerms {
    using Term = StoredTerm<S>;
    const std::uint8_t* slots;
    Index stride; ///< from one slot's values to the next's
    S* values;

    [[nodiscard]] NZ_SHARED Term termOf(const CsrView<S>& a, Index i, Index entry) const {
        constexpr Index mirrored = AssignSlots<S>::mirrored;
        const Index offset = a.columns[entry] - i;
        const Index slot = slots[entry];
        return {slot < mirrored ? slot * stride : (slot - mirrored) * stride + offset, offset};
    }
    NZ_SHARED void store(const CsrView<S>& a, Index i, Index entry) const {
        if (slots[entry] < AssignSlots<S>::mirrored)
            values[slots[entry] * stride + i] = a.value(entry);
    }
};

/// The term for a row's k-th entry. Terms come from both ends of the row in turn, so that a stored value is
/// read for its own row and for its mirror image at about the same time, while it is in the cache.
NZ_SHARED inline Index termFor(Index k, Index length) {
    return 2 * k < length ? 2 * k : 2 * (length - 1 - k) + 1;
}

template <class S, class Terms>
struct Table : Source<S> {
    Terms source;
    Index pitch; ///< from one stencil's terms to the next's
    Id* ids;
    Hash* keys;      ///< of each id; 0 if it is vacant
    Index* examples; ///< a row for each id
    Terms::Term* terms;
};

/// Enters each row's hash in the table, and stores its values.
template <class S, class Terms>
struct Enter : Table<S, Terms> {
    Index among = 1; ///< takes one row among so many

    NZ_SHARED void operator()(Index item) const {
        const Index number = this->lanes.rowOf(item);
        const Index i = among == 1 ? number : number * among + static_cast<Index>(stirred(0, number) % among);
        const auto [first, end] = this->entriesOf(i);
        Hash key = 0;
        for (Index entry = first + this->lanes.laneOf(item); entry < end; entry += this->lanes.count()) {
            const auto term = this->source.termOf(this->a, i, entry);
            key += stirred(stirred(0, term.offset), term.bits());
            this->source.store(this->a, i, entry);
        }
        key = this->lanes.sum(key) | Hash{1} << 63;
        if (i < this->a.shape.rows && this->lanes.laneOf(item) == 0)
            this->ids[i] = this->takes(i) ? idOf(key, i) : fromMaster;
    }

    [[nodiscard]] NZ_SHARED Id idOf(Hash key, Index i) const {
        constexpr Index mostProbes = 16;
        for (Index probe = 0; probe < mostProbes; ++probe) {
            const auto id = static_cast<Id>((key + probe) % capacity);
            if (claim(this->keys + id, Hash{0}, key) == key) {
                claim(this->examples + id, Index{-1}, i);
                return id;
            }
        }
        return fromMaster;
    }
};

template <class S, class Terms>
struct WriteStencil : Table<S, Terms> {
    NZ_SHARED void operator()(Index item) const {
        const Index i = this->examples[item / this->pitch];
        const Index k = item % this->pitch;
        const Index length = i >= 0 ? this->a.rowLength(i) : 0;
        if (k < length)
            this->terms[item - k + termFor(k, length)] =
                this->source.termOf(this->a, i, this->a.rowOffsets[i] + k);
        else
            this->terms[item] = {};
    }
};

/// Equal hashes prove nothing, so each row is compared with its stencil. Counts the rows that have none.
template <class S, class Terms>
struct Verify : Table<S, Terms> {
    NZ_SHARED Index operator()(Index item) const {
        const Index i = this->lanes.rowOf(item);
        const Id id = i < this->a.shape.rows ? this->ids[i] : fromMaster;
        const auto [first, end] = this->entriesOf(i);
        const Index length = end - first;
        Index unequal = id != fromMaster && length == this->a.rowLength(this->examples[id]) ? 0 : 1;
        for (Index k = this->lanes.laneOf(item); unequal == 0 && k < length; k += this->lanes.count()) {
            const auto own = this->source.termOf(this->a, i, first + k);
            const auto listed = this->terms[id * this->pitch + termFor(k, length)];
            unequal = own.offset == listed.offset && own.bits() == listed.bits() ? 0 : 1;
        }
        if (this->lanes.sum(unequal) == 0 || i >= this->a.shape.rows || this->lanes.laneOf(item) > 0)
            return 0;
        this->ids[i] = fromMaster;
        return 1;
    }
};

} // namespace nonzero::stencil
