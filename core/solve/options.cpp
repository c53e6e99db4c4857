#include "core/solve/options.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"

namespace nonzero {

double parseTolerance(std::string_view text) {
    const double rtol = parseReal(text);
    if (rtol < 1e-100 || rtol >= 1)
        throw InputError("the tolerance must be at least 1e-100 and less than 1, not " + quote(text));
    return rtol;
}

double parseDamping(std::string_view text) {
    const double damping = parseReal(text);
    if (damping < 0)
        throw InputError("the damping must be 0 or more, not " + quote(text));
    return damping;
}

double parseOmega(std::string_view text) {
    const double omega = parseReal(text);
    if (omega <= 0 || omega >= 2)
        throw InputError("omega must lie between 0 and 2, not " + quote(text));
    return omega;
}

} // namespace nonzero
