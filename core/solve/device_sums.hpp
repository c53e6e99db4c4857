#pragma once

#include "core/solve/entry_sums.hpp"
#include "core/solve/long_rows.hpp"
#include "core/solve/operator.hpp"

namespace nonzero {

/// For an operator that has a CSR.
template <class Backend, class S>
class DeviceSums final : public EntrySums<S> {
public:
    DeviceSums(Backend& backend, const Operator<S>& a) : backend_(backend), a_(a), shape_(a.shape()) {}

    RowSummary
    summarise(double* rowScales) override { // NOLINT(readability-non-const-parameter): it is written
        return sumOverRows(backend_, sums::Summarise<CsrView<S>>{csr(), shape_.square(), rowScales});
    }
    void copyDiagonal(S* to) override {
        backend_.forEach(shape_.rows, sums::CopyDiagonal<CsrView<S>, S>{csr(), to});
    }
    Magnitudes measure(double unit) override {
        return sumOverRows(backend_, sums::Measure<CsrView<S>>{csr(), unit});
    }
    double sumTerms(const S* x, const S* b, double unit) override {
        return sumOverRows(backend_, sums::Terms<CsrView<S>, S>{csr(), x, b, unit});
    }

private:
    [[nodiscard]] CsrView<S> csr() const { return a_.csr().value(); }

    Backend& backend_;
    const Operator<S>& a_;
    Shape shape_;
};

} // namespace nonzero
