#include "core/cpu/cpu_backend.hpp"
#include "core/multigrid/multigrid_definition.hpp"

namespace nonzero {
namespace {

/// Gustavson's accumulator for one row of a product at a time.
class RowAccumulator {
public:
    explicit RowAccumulator(Index columns) : lastRow_(columns, -1), sums_(columns) {}

    /// Returns the columns, in the order met.
    template <bool WithValues>
    std::span<Index> gather(const CsrView<float>& a, const CsrView<float>& b, Index i) {
        columns_.clear();
        for (Index k = a.rowOffsets[i]; k < a.rowOffsets[i + 1] && std::ssize(columns_) <= longestProductRow;
             ++k) {
            const Row<float> row = b.row(a.columns[k]);
            for (Index l = 0; l < row.size; ++l) {
                const Index j = row.columns[l];
                if (std::exchange(lastRow_[j], i) != i) {
                    columns_.push_back(j);
                    sums_[j] = 0;
                }
                if constexpr (WithValues)
                    sums_[j] += a.values[k] * row.values[l];
            }
        }
        return columns_;
    }
    [[nodiscard]] float sumAt(Index column) const { return sums_[column]; }

private:
    std::vector<Index> lastRow_;
    Array<float> sums_;
    std::vector<Index> columns_;
};

template <class Visit>
void forRowsOfProduct(const Device& device, const CsrView<float>& a, const CsrView<float>& b, Visit visit) {
    const std::size_t share =
        a.entries < 10'000 ? a.shape.rows : groupsOf<std::size_t>(a.shape.rows, 2 * threadCount());
    parallelRanges(a.shape.rows, share, [&](std::size_t begin, std::size_t end) {
        RowAccumulator accumulator(b.shape.columns);
        for (std::size_t i = begin; i < end; ++i) {
            if (i % 256 == 0)
                device.checkIn();
            visit(accumulator, static_cast<Index>(i));
        }
    });
}

} // namespace

template <>
DeviceCsr<float> SparseAlgebra<CpuBackend>::product(CpuBackend& backend, CsrView<float> a, CsrView<float> b) {
    auto lengths = filled(backend, a.shape.rows + 1, Index{0});
    forRowsOfProduct(backend, a, b, [&](RowAccumulator& row, Index i) {
        const auto length = static_cast<Index>(row.gather<false>(a, b, i).size());
        lengths.data()[i] = length <= longestProductRow ? length : -1;
    });
    requireSparse(sumOnHost(backend, a.shape.rows, CountEntries{lengths.data()}));
    DeviceCsr<float> c(backend, {a.shape.rows, b.shape.columns}, std::move(lengths));
    forRowsOfProduct(backend, a, b, [&](RowAccumulator& row, Index i) {
        const auto columns = row.gather<true>(a, b, i);
        std::ranges::sort(columns);
        const Index first = c.rowOffsets.data()[i];
        std::ranges::copy(columns, c.columns.data() + first);
        std::ranges::transform(columns, c.values.data() + first, [&](Index j) { return row.sumAt(j); });
    });
    return c;
}

template <>
DeviceCsr<float> SparseAlgebra<CpuBackend>::transpose(CpuBackend& backend, CsrView<float> a) {
    auto lengths = filled(backend, a.shape.columns + 1, Index{0});
    const auto forEntries = [&](auto visit) {
        for (Index i = 0; i < a.shape.rows; ++i) {
            if (i % 4096 == 0)
                backend.checkIn();
            for (Index k = a.rowOffsets[i]; k < a.rowOffsets[i + 1]; ++k)
                visit(i, k);
        }
    };
    Index* const counts = lengths.data();
    forEntries([&](Index /*i*/, Index k) { ++counts[a.columns[k]]; });
    DeviceCsr<float> t(backend, {a.shape.columns, a.shape.rows}, std::move(lengths));
    Array<Index> next = downloaded(backend, t.rowOffsets);
    forEntries([&](Index i, Index k) {
        const Index place = next[a.columns[k]]++;
        t.columns.data()[place] = i;
        t.values.data()[place] = a.values[k];
    });
    return t;
}

template std::unique_ptr<Preconditioner<double>>
makeMultigrid(CpuBackend&, const Operator<double>&, const RowSummary&, const Nodes&, multigrid::Record*);

} // namespace nonzero
