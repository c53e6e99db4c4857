#pragma once

#include "core/device/csr_view.hpp"
#include "core/device/kernel.hpp"
#include "core/matrix/difference.hpp"

#include <numeric>
#include <optional>

namespace nonzero {

template <class S>
void uploadValues(Device& device, const Buffer<S>& values, const Matrix<S>& matrix) {
    uploadWith(device, values.data(), values.size(),
               [&](std::size_t first, auto to) { matrix.copyValues(first, to); });
}

template <class S>
Matrix<S> downloaded(Device& device, const CsrView<S>& a) {
    Array<Index> offsets(a.shape.rows + 1);
    Array<Index> allColumns(a.entries);
    Array<S> allValues(a.values != nullptr ? a.entries : 0);
    download(device, offsets.data(), a.rowOffsets, offsets.size());
    download(device, allColumns.data(), a.columns, allColumns.size());
    download(device, allValues.data(), a.values, allValues.size());
    Array<Index> lengths(offsets.size());
    std::adjacent_difference(offsets.begin(), offsets.end(), lengths.begin());
    return {a.shape, std::span(lengths).subspan(1), !allValues.empty(),
            [&](Index row, Index* columns, S* values) {
                std::copy_n(&allColumns[offsets[row]], lengths[row + 1], columns);
                if (values != nullptr)
                    std::copy_n(&allValues[offsets[row]], lengths[row + 1], values);
            }};
}

/// The master copy of a matrix on a device.
template <class S>
struct DeviceCsr {
    Shape shape;
    Buffer<Index> rowOffsets;
    Buffer<Index> columns;
    Buffer<S> values; ///< empty means all ones

    DeviceCsr(Device& device, Shape size, std::size_t entries, bool valued = true)
        : shape(size), rowOffsets(device, size.rows + 1), columns(device, entries),
          values(device, valued ? entries : 0) {}

    /// Takes the rows' lengths, with one more place after them, and turns them into offsets.
    DeviceCsr(Device& device, Shape size, Buffer<Index> lengths, std::optional<Index> entries = std::nullopt)
        : shape(size), rowOffsets(std::move(lengths)) {
        device.scan(rowOffsets.data(), size.rows + 1);
        columns =
            Buffer<Index>(device, entries ? *entries : downloadedItem(device, rowOffsets.data() + size.rows));
        values = Buffer<S>(device, columns.size());
    }

    /// Queues the upload.
    DeviceCsr(Device& device, const Matrix<S>& matrix, bool valued = true)
        : DeviceCsr(device, matrix.shape(), matrix.entries(), valued) {
        uploadWith(device, rowOffsets.data(), rowOffsets.size(),
                   [&](std::size_t first, auto to) { matrix.copyRowOffsets(first, to); });
        uploadWith(device, columns.data(), columns.size(),
                   [&](std::size_t first, auto to) { matrix.copyColumns(first, to); });
        uploadValues(device, values, matrix);
    }

    [[nodiscard]] CsrView<S> view() const {
        return {shape, static_cast<Index>(columns.size()), rowOffsets.data(), columns.data(), values.data()};
    }
};

struct AscendingIndices {
    const Index* indices;
    Index size;

    [[nodiscard]] NZ_SHARED Index below(Index bound) const { return countBelow(indices, size, bound); }
};

struct ShiftRowOffsets {
    const Index* from;
    Index* to;
    AscendingIndices insertedRows;
    AscendingIndices removedRows;

    NZ_SHARED void operator()(Index row) const {
        to[row] = from[row] + insertedRows.below(row) - removedRows.below(row);
    }
};

/// Fetches each entry of the later matrix from the earlier one. An inserted entry gets its column only.
template <class S>
struct GatherEntries {
    CsrView<S> from;
    Index* columns;
    S* values;
    AscendingIndices insertedAt;
    const Index* insertedColumns;
    AscendingIndices keptBeforeRemoved; ///< for each removed entry, how many of those before it stay

    NZ_SHARED void operator()(Index position) const {
        const Index inserted = insertedAt.below(position);
        if (inserted < insertedAt.size && insertedAt.indices[inserted] == position) {
            columns[position] = insertedColumns[inserted];
            return;
        }
        const Index kept = position - inserted;
        const Index source = kept + keptBeforeRemoved.below(kept + 1);
        columns[position] = from.columns[source];
        if (values != nullptr)
            values[position] = from.value(source);
    }
};

/// Replaces `csr` by a copy with entries inserted and removed, and returns the bytes that travelled for that.
/// The values of inserted entries are left to the patch.
template <class Backend, class S>
std::size_t mergePattern(Backend& backend, DeviceCsr<S>& csr, const PatternChange& change, bool valued) {
    std::vector<Index> keptBefore = change.removedAt;
    for (std::size_t k = 0; k < keptBefore.size(); ++k)
        keptBefore[k] -= static_cast<Index>(k);
    const Buffer<Index> lists(backend, 3 * change.insertedAt.size() + 2 * change.removedAt.size());
    Index* next = lists.data();
    const auto send = [&](const std::vector<Index>& list) {
        upload(backend, next, list.data(), list.size());
        return AscendingIndices{std::exchange(next, next + list.size()), static_cast<Index>(list.size())};
    };

    DeviceCsr<S> merged(backend, csr.shape,
                        csr.columns.size() + change.insertedAt.size() - change.removedAt.size(), valued);
    backend.forEach(csr.shape.rows + 1, ShiftRowOffsets{csr.rowOffsets.data(), merged.rowOffsets.data(),
                                                        send(change.insertedRows), send(change.removedRows)});
    backend.forEach(merged.view().entries,
                    GatherEntries<S>{csr.view(), merged.columns.data(), merged.values.data(),
                                     send(change.insertedAt), send(change.insertedColumns).indices,
                                     send(keptBefore)});
    backend.synchronize();
    csr = std::move(merged);
    return lists.size() * sizeof(Index);
}

} // namespace nonzero
