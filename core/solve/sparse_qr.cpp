#include "core/solve/sparse_qr.hpp"

#include "core/solve/allocation_guard.hpp"

#include <utility>

namespace nonzero {

std::int64_t SparseQr::renew(cholmod_sparse& matrix, double tolerance) {
    constexpr int rankEstimate = 4;
    constexpr int detectingRank = 1;
    if (!factors_) {
        const Analysing analysing(matrix.nzmax);
        factors_ = cholmod_.own<Factorisation>(
            SuiteSparseQR_C_symbolic(SPQR_ORDERING_DEFAULT, detectingRank, &matrix, cholmod_.common()));
    }
    if (SuiteSparseQR_C_numeric(tolerance, &matrix, factors_.get(), cholmod_.common()) == 0)
        throw FactorsTooLarge();
    return cholmod_.common()->SPQR_istat[rankEstimate];
}

Cholmod::Vector SparseQr::rotated(int way, cholmod_dense& y) {
    return cholmod_.own<Cholmod::Vector>(SuiteSparseQR_C_qmult(way, factors_.get(), &y, cholmod_.common()));
}

Cholmod::Vector SparseQr::solved(int way, cholmod_dense& y) {
    return cholmod_.own<Cholmod::Vector>(SuiteSparseQR_C_solve(way, factors_.get(), &y, cholmod_.common()));
}

double operationsOfQr(Cholmod& cholmod, cholmod_sparse& flat, std::span<const std::int64_t> aside) {
    cholmod_common& common = *cholmod.common();
    common.nmethods = 1;
    common.method[0].ordering = CHOLMOD_COLAMD;
    common.supernodal = CHOLMOD_SIMPLICIAL;
    std::vector<std::int64_t> kept;
    for (std::int64_t j = 0; std::cmp_less(j, flat.ncol); ++j)
        if (!std::ranges::binary_search(aside, j))
            kept.push_back(j);
    cholmod.own<Cholmod::Factor>(cholmod_l_analyze_p(&flat, nullptr, kept.data(), kept.size(), &common));
    return common.fl;
}

} // namespace nonzero
