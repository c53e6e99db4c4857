#include "core/engine/dense_transfer.hpp"
#include "core/engine/device_csr.hpp"
#include "core/engine/devices.hpp"
#include "core/io/open.hpp"
#include "gpu/cuda_device.hpp"
#include "tests/bench/bench.hpp"

#include <cublas_v2.h>

namespace nonzero::bench {
namespace {

void checkBlas(cublasStatus_t status) {
    require(status == CUBLAS_STATUS_SUCCESS, "cuBLAS succeeds");
}

/// The baseline: CG as it is usually written, from cuSPARSE and cuBLAS calls whose scalars return to the
/// host. It has cuSPARSE's default algorithm, preprocessed.
class LibraryCg {
public:
    LibraryCg(const Matrix<double>& matrix, const Dense& b)
        : n_(matrix.shape().rows), csr_(device_, matrix), b_(device_, n_), x_(device_, n_), r_(device_, n_),
          p_(device_, n_), q_(device_, n_) {
        uploadColumn(device_, b_.data(), b);
        cublasHandle_t blas = nullptr;
        checkBlas(cublasCreate(&blas));
        blas_.reset(blas);
        checkBlas(cublasSetStream(blas, device_.stream()));
        a_ = created<decltype(a_)>(doing, cusparseCreateCsr, n_, n_, matrix.entries(), csr_.rowOffsets.data(),
                                   csr_.columns.data(), csr_.values.data(), CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
        pVector_ = created<Vector>(doing, cusparseCreateDnVec, n_, p_.data(), CUDA_R_64F);
        qVector_ = created<Vector>(doing, cusparseCreateDnVec, n_, q_.data(), CUDA_R_64F);
        std::size_t bytes = 0;
        product(cusparseSpMV_bufferSize, &bytes);
        workspace_ = Buffer<std::byte>(device_, bytes);
        product(cusparseSpMV_preprocess, workspace_.data());
    }

    void run(Index steps) {
        auto* const blas = blas_.get();
        check(cudaMemsetAsync(x_.data(), 0, n_ * sizeof(double), device_.stream()), doing);
        checkBlas(cublasDcopy(blas, n_, b_.data(), 1, r_.data(), 1));
        checkBlas(cublasDcopy(blas, n_, b_.data(), 1, p_.data(), 1));
        double rho = dot(r_, r_);
        for (Index step = 0; step < steps; ++step) {
            product(cusparseSpMV, workspace_.data());
            const double alpha = rho / dot(p_, q_);
            add(alpha, p_, x_);
            add(-alpha, q_, r_);
            const double previous = std::exchange(rho, dot(r_, r_));
            const double beta = rho / previous;
            checkBlas(cublasDscal(blas, n_, &beta, p_.data(), 1));
            add(1, r_, p_);
        }
        device_.synchronize();
    }

    Array<double> solution() { return downloaded(device_, x_); }

private:
    using Vector = Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec>;
    static constexpr const char* doing = "running the baseline";

    template <class Call, class Last>
    void product(Call call, Last last) {
        const double one = 1;
        const double zero = 0;
        check(call(device_.cusparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_.get(), pVector_.get(),
                   &zero, qVector_.get(), CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last),
              doing);
    }
    double dot(const Buffer<double>& u, const Buffer<double>& v) {
        double result = 0;
        checkBlas(cublasDdot(blas_.get(), n_, u.data(), 1, v.data(), 1, &result));
        return result;
    }
    void add(double factor, const Buffer<double>& from, const Buffer<double>& to) {
        checkBlas(cublasDaxpy(blas_.get(), n_, &factor, from.data(), 1, to.data(), 1));
    }

    CudaDevice device_;
    Index n_;
    DeviceCsr<double> csr_;
    Buffer<double> b_, x_, r_, p_, q_;
    Buffer<std::byte> workspace_;
    Owned<cublasHandle_t, cublasDestroy_v2> blas_;
    Owned<cusparseSpMatDescr_t, cusparseDestroySpMat> a_;
    Vector pVector_;
    Vector qVector_;
};

} // namespace

void iterations() {
    print("\n## One step of plain CG\n\nOurs is a whole solve to 1e-8, with its checks, over its steps.\n");
    print("| matrix | steps | library loop, µs | Nonzero, µs | ratio | target | | one product "
          "|\n|---|---|---|---|---|---|---|---|");
    const auto engine = startEngine({DeviceChoice::gpu}).engine;
    SolveOptions options;
    options.method = Method::cg;
    options.preconditioning = Preconditioning::none;
    for (const auto& [name, target] :
         std::initializer_list<std::pair<std::string, double>>{{"poisson2d,32", 6},
                                                               {"poisson2d,100", 6},
                                                               {"poisson2d,316", 6},
                                                               {"poisson3d,41", 6},
                                                               {"poisson2d,1000", 3},
                                                               {"poisson3d,216", 2.5}}) {
        const auto system = std::make_shared<const Snapshot>(
            withRightHandSide(openSystem("gallery:" + name).snapshot, "random"));
        const int runs = system->shape().rows < 500'000 ? 15 : 3;
        engine->update(system);
        Report report;
        const double ours = medianTime(runs, [&] {
            SolveObserver nobody;
            engine->forgetSolution();
            report = engine->solve(options, nobody);
        });
        require(report.succeeded(), "CG solves it");
        LibraryCg library(std::get<Matrix<double>>(system->matrix()),
                          system->rightHandSide().values.whole(system->shape().rows));
        const double theirs = medianTime(runs, [&] { library.run(report.iterations); });
        require(relativeDifference(library.solution(), engine->solution()) < 1e-8, "both find the same x");
        print("| {} | {} | {:.1f} | {:.1f} | {:.1f} × | {} × | {} | {} |", name, report.iterations,
              theirs / report.iterations, ours / report.iterations, theirs / ours, target,
              verdict(theirs / ours >= target), describeTiming(engine->timeProduct()));
    }
}

} // namespace nonzero::bench
