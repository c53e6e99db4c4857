#include "core/stream/tile_stream.hpp"

#include "core/base/heap.hpp"
#include "core/base/memory.hpp"

namespace nonzero {
namespace {

using panels::tileSize;
constexpr unsigned blank = panels::blank<unsigned>;
constexpr unsigned endsRow = panels::endsRow<unsigned>;

constexpr std::size_t rowsPerTask = 1 << 14;

std::size_t placeOf(std::size_t position) {
    return position / tileSize * tileSize +
           panels::placeInTile<unsigned>(static_cast<Index>(position % tileSize));
}

/// Calls visit(row, column, value) for each entry of A or of its adjoint, on all cores. One thread has all
/// of a row, and goes through it in order.
template <class S, class Visit>
void forEntries(Device& device, const Matrix<S>& a, bool adjoint, Visit visit) {
    const auto visitPage = [&](std::size_t index, Range columns) {
        device.checkIn();
        const Page<S> page = a.page(index);
        for (Index i = page.rows.begin; i < page.rows.end; ++i) {
            const Row<S> row = page.row(i);
            for (Index k = columns.begin > 0 ? row.lowerBound(columns.begin) : 0;
                 k < row.size && row.columns[k] < columns.end; ++k)
                adjoint ? visit(row.columns[k], i, conjugate(row.value(k)))
                        : visit(i, row.columns[k], row.value(k));
        }
    };
    const auto width = static_cast<std::size_t>(a.shape().columns);
    if (!adjoint)
        return parallelFor(a.pageCount(), 32,
                           [&](std::size_t page) { visitPage(page, {0, a.shape().columns}); });
    parallelRanges(width, groupsOf(width, threadCount()), [&](std::size_t begin, std::size_t end) {
        for (std::size_t page = 0; page < a.pageCount(); ++page)
            visitPage(page, {static_cast<Index>(begin), static_cast<Index>(end)});
    });
}

} // namespace

template <class S>
TileStream<S>::TileStream(Device& device, const Matrix<S>& a, bool adjoint)
    : shape_(adjoint ? a.shape().transposed() : a.shape()) {
    constexpr const char* purpose = "streaming the matrix";
    requireMemory(shape_.rows * (sizeof(unsigned) + sizeof(Index)), purpose);
    // Entries and blanks are each fewer than 2³¹. At first this holds the rows' lengths.
    Array<unsigned> next(shape_.rows, 0);
    if (adjoint)
        forEntries(device, a, true, [&](Index i, Index, S) { ++next[i]; });
    else
        parallelFor(next.size(), rowsPerTask,
                    [&](std::size_t i) { next[i] = a.row(static_cast<Index>(i)).size; });
    std::vector<bool> empty(next.size());
    std::size_t length = 0;
    for (Index i = 0; i < shape_.rows; ++i) {
        empty[i] = next[i] == 0;
        length += std::max(std::exchange(next[i], static_cast<unsigned>(length)), 1U);
        firstRows_.resize(groupsOf<std::size_t>(length, tileSize), i);
    }
    const std::size_t places = firstRows_.size() * tileSize;
    firstRows_.push_back(shape_.rows);

    const std::size_t valueBytes = a.allOnes() ? 0 : places * sizeof(S);
    if (places > 1 << 24)
        returnFreedMemory(); // what reading the file took
    requireMemory(valueBytes + places * sizeof(unsigned), purpose);
    memory_ = device.pin(valueBytes + places * sizeof(unsigned));
    values_ = valueBytes > 0 ? reinterpret_cast<S*>(memory_.get()) : nullptr;
    codes_ = reinterpret_cast<unsigned*>(memory_.get() + valueBytes);
    const auto put = [&](std::size_t position, unsigned code, S value) {
        codes_[placeOf(position)] = code;
        if (values_ != nullptr)
            values_[placeOf(position)] = value;
    };
    forEntries(device, a, adjoint, [&](Index i, Index j, S value) { put(next[i]++, j, value); });
    parallelFor(next.size(), rowsPerTask, [&](std::size_t i) {
        if (empty[i])
            put(next[i]++, blank, 0);
        codes_[placeOf(next[i] - 1)] |= endsRow;
    });
    for (; length < places; ++length)
        put(length, blank, 0);
}

template <class S>
std::vector<std::pair<Index, S>> TileStream<S>::row(Index index) const {
    const Index tile = std::max(countBelow(firstRows_.data(), tiles(), index) - 1, 0);
    std::vector<std::pair<Index, S>> entries;
    std::size_t position = std::size_t{tileSize} * tile;
    for (Index i = firstRows_[tile]; i <= index; ++position) {
        const unsigned code = codes_[placeOf(position)];
        if (i == index && (code & blank) != blank)
            entries.emplace_back(code & blank, values_ != nullptr ? values_[placeOf(position)] : S{1});
        i += (code & endsRow) != 0 ? 1 : 0;
    }
    return entries;
}

template class TileStream<float>;
template class TileStream<double>;
template class TileStream<Complex>;

} // namespace nonzero
