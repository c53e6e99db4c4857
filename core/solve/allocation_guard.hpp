#pragma once

#include <stop_token>

namespace nonzero {

/// From now on SuiteSparse is refused what does not fit in memory and, on this thread, everything once a stop
/// is requested. It unwinds cleanly, so that is how a factorisation is abandoned.
void guardAllocations(std::stop_token token);

/// Holds a stop back while it lives, for an analysis that may call METIS: that crashes if it is refused. Lest
/// abandoned analyses pile up, a large one waits its turn, and throws FactorsTooLarge if stopped meanwhile.
class Analysing {
public:
    explicit Analysing(std::size_t entries);
    Analysing(const Analysing&) = delete;
    Analysing& operator=(const Analysing&) = delete;
    ~Analysing();

private:
    bool large_;
    std::stop_token heldBack_;
};

} // namespace nonzero
