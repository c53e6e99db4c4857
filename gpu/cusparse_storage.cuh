#pragma once

#include "core/product/rows.hpp"
#include "core/product/survey.hpp"
#include "gpu/cuda_backend.cuh"
#include "gpu/cusparse_product.hpp"

namespace nonzero {

/// The master CSR, multiplied by cuSPARSE.
template <class S>
class CusparseCsr final : public Storage<S> {
public:
    CusparseCsr(CudaBackend& backend, CsrView<S> master, cusparseSpMVAlg_t algorithm)
        : Storage<S>(master), backend_(backend), algorithm_(algorithm),
          product_(backend, describeCsr(master), algorithm) {}

    [[nodiscard]] Footprint footprint() const override {
        return {"cuSPARSE CSR", this->master().bytes(), static_cast<std::size_t>(this->master().entries)};
    }

    void apply(const S* x, S* y, const Epilogue<S>& epilogue) override {
        product_.apply(x, y);
        runEpilogue(backend_, this->master().shape.rows, y, epilogue);
    }

    void rebind(CsrView<S> master) override {
        Storage<S>::rebind(master);
        product_ = CusparseProduct<S>(backend_, describeCsr(master), algorithm_);
    }

private:
    CudaBackend& backend_;
    cusparseSpMVAlg_t algorithm_;
    CusparseProduct<S> product_;
};

/// Of cuSPARSE's two algorithms, only the second gives the same bits each time. Neither works without values.
template <class S>
std::unique_ptr<Storage<S>> plainStorage(CudaBackend& backend, CsrView<S> master) {
    if (master.values != nullptr)
        return std::make_unique<CusparseCsr<S>>(backend, master, CUSPARSE_SPMV_CSR_ALG2);
    const Index longestRow =
        sumOnHost(backend, master.shape.rows, survey::RowLength{master.rowOffsets}).value;
    return std::make_unique<rows::Unpacked<CudaBackend, S>>(
        backend, master, Lanes::forProduct(master, longestRow, warpWidth), "CSR, no values");
}

} // namespace nonzero
