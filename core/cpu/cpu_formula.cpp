#include "core/cpu/cpu_backend.hpp"
#include "core/formula/kernels.hpp"

namespace nonzero {
namespace {

using formula::Kernel;
using formula::Terms;

/// An item is a run of lines or of places with some thousands of terms, which are computed in batches.
struct Interpret {
    ComputedPointer matrix;
    Kernel kernel;
    Index count;
    Index run;
    const double* x;
    double* y;

    void operator()(Index item) const {
        const formula::Definition& definition = matrix->definition();
        const Range own{item * run, item * run + std::min(run, count - item * run)};
        if (kernel != Kernel::scatter)
            std::fill_n(y + own.begin, own.size(), 0.0);
        const auto add = [&](const Terms& terms) {
            const bool toLines = kernel == Kernel::scatter ? definition.byRows : kernel != Kernel::across;
            const auto& to = toLines ? terms.line : terms.place;
            const auto& from = toLines ? terms.place : terms.line;
            for (int n = 0; n < terms.count; ++n) {
                const double term = kernel == Kernel::values ? terms.value[n] : terms.value[n] * x[from[n]];
                kernel == Kernel::scatter ? addAtomically(y + to[n], term) : void(y[to[n]] += term);
            }
        };
        if (kernel == Kernel::across)
            matrix->forIndexed({matrix->index().offsets[own.begin], matrix->index().offsets[own.end]}, add);
        else
            matrix->forTerms({own.begin * definition.termsEach, own.end * definition.termsEach}, add);
    }
};

class Interpreter final : public formula::Kernels {
public:
    explicit Interpreter(CpuBackend& backend) : backend_(backend) {}

    std::size_t follow(ComputedPointer matrix) override {
        matrix_ = std::move(matrix);
        return matrix_->parameters().size() * sizeof(double);
    }

    void queue(Kernel kernel, const double* x, double* y) override {
        constexpr std::int64_t termsPerItem = 2048;
        const formula::Definition& definition = matrix_->definition();
        const Index count = kernel == Kernel::across ? definition.places() : definition.lines();
        const auto run = static_cast<Index>(
            std::clamp<std::int64_t>(termsPerItem * count / definition.terms(), 1, termsPerItem));
        if (kernel == Kernel::scatter)
            backend_.forEach(definition.shape.rows, Fill<double>{y, 0});
        backend_.forEach(groupsOf(count, run), Interpret{matrix_, kernel, count, run, x, y}, 1);
    }

private:
    CpuBackend& backend_;
    ComputedPointer matrix_;
};

} // namespace

std::unique_ptr<formula::Kernels> CpuBackend::compile(const formula::Definition& /*definition*/) {
    return std::make_unique<Interpreter>(*this);
}

} // namespace nonzero
