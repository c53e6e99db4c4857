#pragma once

#include "core/analysis/facts.hpp"
#include "core/solve/report.hpp"

namespace nonzero {

enum class Conditioning : std::uint8_t { regular, nearlySingular, rankGuessed };

/// A factorisation of A, on the host.
class Factors {
public:
    Factors() = default;
    Factors(const Factors&) = delete;
    Factors& operator=(const Factors&) = delete;
    virtual ~Factors() = default;

    /// As far as the pivots show it.
    [[nodiscard]] virtual Conditioning conditioning() const = 0;

    /// `b` has the matrix's scalar type.
    virtual Dense solve(const Dense& b) = 0;
};

class FactorsTooLarge : public std::runtime_error {
public:
    FactorsTooLarge() : std::runtime_error("the factors do not fit in memory") {}
};

struct Factoriser {
    const char* title;
    bool pivots; ///< so that no other would be more accurate
    bool (*suits)(const Facts&);
    /// Null if the matrix turns out to have no such factors. `earlier` factors of the same kind and pattern
    /// save the analysis. Throws FactorsTooLarge.
    std::unique_ptr<Factors> (*factorise)(const Snapshot&, std::unique_ptr<Factors> earlier);
};

/// The last factors that were made, and of what.
struct KeptFactors {
    std::unique_ptr<Factors> factors;
    const Factoriser* factoriser = nullptr;
    SnapshotPointer system;

    [[nodiscard]] bool fits(const Snapshot& other) const { return system && system->sharesMatrix(other); }
};

/// The cheapest first. The last suits every matrix.
std::span<const Factoriser> factorisers();

/// SuiteSparse cannot be interrupted, so it runs on a thread of its own. If the observer cancels, this throws
/// Cancelled at once, and the abandoned thread ends at its next allocation after the ordering.
std::unique_ptr<Factors> factoriseAside(const Factoriser& factoriser, SnapshotPointer system,
                                        std::unique_ptr<Factors> earlier, SolveObserver& observer);

/// A guess at the entries in one triangular factor of a large square matrix, from two samples of its graph.
/// It takes a fraction of a second where the analysis takes minutes, and errs on the low side. 0 for any
/// other matrix.
double guessFactorEntries(const Snapshot& system);

/// Whether QR of A, or of Aᴴ, takes a few seconds at most, or no more than a thousand products. One dense
/// row fills R, so it asks the analysis. Unless `damped`, the one that is taller than wide counts.
bool qrIsCheap(const Snapshot& system, bool damped);

/// Whether A, or Aᴴ if A is wide, has dense rows, and so few that QR gains by leaving them out.
bool hasRowsToSetAside(const Snapshot& system);

/// QR of a matrix that is not square, with those rows set aside and heavy columns scaled down. Null unless it
/// has full rank, and the analysis foresees no more than so many operations.
std::unique_ptr<Factors> factoriseBordered(const Snapshot& system, double mostOperations = HUGE_VAL);

/// A complete orthogonal decomposition, which pivots and so finds the rank.
std::unique_ptr<Factors> factoriseDensely(const Snapshot& system);

std::unique_ptr<Factors> factoriseCholesky(const Snapshot& system, std::unique_ptr<Factors> earlier);
std::unique_ptr<Factors> factoriseLu(const Snapshot& system, std::unique_ptr<Factors> earlier);
std::unique_ptr<Factors> factoriseQr(const Snapshot& system, std::unique_ptr<Factors> earlier);

} // namespace nonzero
