#include "core/lab/lab_definition.hpp"
#include "gpu/cusparse_storage.cuh"

namespace nonzero {
namespace {

constexpr const char* doing = "describing a matrix";
constexpr cusparseIndexType_t indexType = CUSPARSE_INDEX_32I;
constexpr cusparseIndexBase_t fromZero = CUSPARSE_INDEX_BASE_ZERO;

/// `arrays` is whatever the descriptor points to.
template <class S>
Converted<S> byCusparse(CudaBackend& backend, Footprint footprint, const std::shared_ptr<void>& arrays,
                        CusparseMatrix matrix, cusparseSpMVAlg_t algorithm) {
    const auto product = std::make_shared<CusparseProduct<S>>(backend, std::move(matrix), algorithm);
    return {std::move(footprint), [arrays, product](const S* x, S* y) { product->apply(x, y); }};
}

template <class S>
Converted<S> csr(CudaBackend& backend, CsrView<S> a, cusparseSpMVAlg_t algorithm) {
    return byCusparse<S>(backend, {"", a.bytes(), static_cast<std::size_t>(a.entries)}, nullptr,
                         describeCsr(a), algorithm);
}

template <class S>
Converted<S> coo(CudaBackend& backend, CsrView<S> a) {
    const auto rows = layouts::rowsOfEntries(backend, a);
    auto matrix =
        created<CusparseMatrix>(doing, cusparseCreateConstCoo, a.shape.rows, a.shape.columns, a.entries,
                                rows->data(), a.columns, a.values, indexType, fromZero, cudaTypeOf<S>);
    return byCusparse<S>(backend, layouts::footprintOfCoo(a), rows, std::move(matrix),
                         CUSPARSE_SPMV_COO_ALG1);
}

template <class S>
Converted<S> slicedEll(CudaBackend& backend, CsrView<S> a) {
    const auto slices = std::make_shared<layouts::Slices<S>>(backend, a);
    auto matrix = created<CusparseMatrix>(
        doing, cusparseCreateConstSlicedEll, a.shape.rows, a.shape.columns, a.entries, slices->values.size(),
        slices->sliceRows, slices->offsets.data(), slices->columns.data(), slices->values.data(), indexType,
        indexType, fromZero, cudaTypeOf<S>);
    return byCusparse<S>(backend, slices->footprint(), slices, std::move(matrix), CUSPARSE_SPMV_SELL_ALG1);
}

template <class S>
Converted<S> bsr(CudaBackend& backend, CsrView<S> a) {
    const auto blocks = std::make_shared<layouts::Blocks<S>>(backend, a);
    const Index size = blocks->size;
    auto matrix = created<CusparseMatrix>(
        doing, cusparseCreateConstBsr, groupsOf(a.shape.rows, size), groupsOf(a.shape.columns, size),
        blocks->columns.size(), size, size, blocks->offsets.data(), blocks->columns.data(),
        blocks->values.data(), indexType, indexType, fromZero, cudaTypeOf<S>, CUSPARSE_ORDER_ROW);
    const Footprint footprint{std::format("cuSPARSE BSR, {0} × {0}", size),
                              blocks->offsets.bytes() + blocks->columns.bytes() + blocks->values.bytes(),
                              blocks->values.size()};
    return byCusparse<S>(backend, footprint, blocks, std::move(matrix), CUSPARSE_SPMV_ALG_DEFAULT);
}

} // namespace

template <class S>
// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is found through its arguments
static std::vector<Entrant<S>> libraryEntrants(CudaBackend& backend, CsrView<S> a) {
    const auto by = [&backend, a](auto convert, auto... settings) {
        return [&backend, a, convert, settings...] {
            if (a.entries == 0)
                throw Declined("there are no entries");
            return convert(backend, a, settings...);
        };
    };
    return {
        {"cuSPARSE CSR", Origin::library, by(csr<S>, CUSPARSE_SPMV_CSR_ALG1)},
        {"cuSPARSE CSR, repeatable", Origin::library, by(csr<S>, CUSPARSE_SPMV_CSR_ALG2), ProductFormat::csr},
        {"cuSPARSE COO", Origin::library, by(coo<S>)},
        {"cuSPARSE sliced ELL", Origin::library, by(slicedEll<S>)},
        {"cuSPARSE BSR", Origin::library, by(bsr<S>)}};
}

template Comparison compareKernels(CudaBackend&, const StoredMatrix<CudaBackend, double>&, const Announce&,
                                   std::vector<Entrant<double>>);
template Comparison compareKernels(CudaBackend&, const StoredMatrix<CudaBackend, Complex>&, const Announce&,
                                   std::vector<Entrant<Complex>>);

} // namespace nonzero
