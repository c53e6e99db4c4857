#include "core/study/storage.hpp"

namespace nonzero {

StorageExcerpt excerptAround(const Snapshot& system, Index row, Index column, Index mostRows,
                             Index mostEntries) {
    const auto around = [](Index centre, Index length, Range within) {
        length = std::min(length, within.size());
        const Index first = std::clamp(centre - length / 2, within.begin, within.end - length);
        return Range{first, first + length};
    };
    StorageExcerpt excerpt{around(row, mostRows, {0, system.shape().rows}), {}, {}};
    system.visitRows([&](const auto& a) {
        excerpt.offsets.push_back(a.rowOffset(excerpt.rows.begin));
        for (Index i = excerpt.rows.begin; i < excerpt.rows.end; ++i)
            excerpt.offsets.push_back(excerpt.offsets.back() + a.row(i).size);
        const Range shown = around(excerpt.offsets[row - excerpt.rows.begin] + a.row(row).lowerBound(column),
                                   mostEntries, {excerpt.offsets.front(), excerpt.offsets.back()});
        for (Index i = excerpt.rows.begin; i < excerpt.rows.end; ++i) {
            const auto own = a.row(i);
            const Index first = excerpt.offsets[i - excerpt.rows.begin];
            for (Index k = std::max(0, shown.begin - first); k < own.size && first + k < shown.end; ++k)
                excerpt.entries.push_back({first + k, i, k, own.columns[k], own.value(k)});
        }
    });
    return excerpt;
}

Collision collisionIn(const StorageExcerpt& excerpt) {
    const std::vector<Complex> read(excerpt.rows.size(), Complex(0));
    Collision collision{read, read, 0};
    std::vector<bool> written(read.size());
    for (const StorageExcerpt::Entry& entry : excerpt.entries) {
        const Index i = entry.row - excerpt.rows.begin;
        collision.right[i] += entry.value;
        collision.raced[i] = read[i] + entry.value;
        collision.lost += written[i] ? 1 : 0;
        written[i] = true;
    }
    return collision;
}

} // namespace nonzero
