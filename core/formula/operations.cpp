#include "core/formula/operations.hpp"

#include <array>
#include <cmath>

namespace nonzero::formula {
namespace {

using Operands = Operation::Operands;

/// Neighbouring terms often share an operand, so a costly function keeps its last result.
template <auto Function, bool Exact>
void applyUnary(int count, Operands a, Operands /*b*/, Operands /*c*/, double* results) {
    for (int n = 0; n < count; ++n)
        results[n] = !Exact && n > 0 && a[n] == a[n - 1] ? results[n - 1] : Function(a[n]);
}

template <auto Function>
void applyBinary(int count, Operands a, Operands b, Operands /*c*/, double* results) {
    for (int n = 0; n < count; ++n)
        results[n] = static_cast<double>(Function(a[n], b[n]));
}

void applyChoice(int count, Operands a, Operands b, Operands c, double* results) {
    for (int n = 0; n < count; ++n)
        results[n] = a[n] != 0 ? b[n] : c[n];
}

template <auto Function, bool Exact = false>
constexpr Operation unary(const char* name, const char* cuda) {
    return {name, 1, cuda, Exact, applyUnary<Function, Exact>};
}

template <auto Function, bool Exact = true>
constexpr Operation binary(const char* name, const char* cuda) {
    return {name, 2, cuda, Exact, applyBinary<Function>};
}

constexpr auto table = std::to_array<Operation>({
    binary<[](double a, double b) { return a <= b; }>("<=", "{0} <= {1}"),
    binary<[](double a, double b) { return b <= a; }>(">=", "{0} >= {1}"),
    binary<[](double a, double b) { return a != b; }>("!=", "{0} != {1}"),
    binary<[](double a, double b) { return a == b; }>("==", "{0} == {1}"),
    binary<[](double a, double b) { return a < b; }>("<", "{0} < {1}"),
    binary<[](double a, double b) { return b < a; }>(">", "{0} > {1}"),
    binary<[](double a, double b) { return a + b; }>("+", "{0} + {1}"),
    binary<[](double a, double b) { return a - b; }>("-", "{0} - {1}"),
    binary<[](double a, double b) { return a * b; }>("*", "{0} * {1}"),
    binary<[](double a, double b) { return a / b; }>("/", "{0} / {1}"),
    binary<[](double a, double b) { return std::pow(a, b); }, false>("^", "pow({0}, {1})"),
    binary<[](double a, double b) { return a != 0 && b != 0; }>("&&", "{0} != 0 && {1} != 0"),
    binary<[](double a, double b) { return a != 0 || b != 0; }>("||", "{0} != 0 || {1} != 0"),
    {"?", 3, "{0} != 0 ? {1} : {2}", true, applyChoice},
    unary<[](double a) { return -a; }, true>("~", "-{0}"),
    binary<[](double a, double b) { return a - b * std::floor(a / b); }>("mod",
                                                                         "{0} - {1} * floor({0} / {1})"),
    binary<[](double a, double b) { return b < a || std::isnan(b) ? b : a; }>(
        "min", "{1} < {0} || {1} != {1} ? {1} : {0}"),
    binary<[](double a, double b) { return a < b || std::isnan(b) ? b : a; }>(
        "max", "{1} > {0} || {1} != {1} ? {1} : {0}"),
    binary<[](double a, double b) { return std::atan2(a, b); }, false>("atan2", "atan2({0}, {1})"),
    binary<[](double a, double b) { return std::hypot(a, b); }, false>("hypot", "hypot({0}, {1})"),
    unary<[](double a) { return std::floor(a); }, true>("floor", "floor({0})"),
    unary<[](double a) { return std::ceil(a); }, true>("ceil", "ceil({0})"),
    unary<[](double a) { return std::round(a); }, true>("round", "round({0})"),
    unary<[](double a) { return std::fabs(a); }, true>("abs", "fabs({0})"),
    unary<[](double a) { return 0 < std::fabs(a) ? std::copysign(1.0, a) : a; }, true>(
        "sign", "fabs({0}) > 0 ? copysign(1.0, {0}) : {0}"),
    unary<[](double a) { return std::sqrt(a); }, true>("sqrt", "sqrt({0})"),
    unary<[](double a) { return std::exp(a); }>("exp", "exp({0})"),
    unary<[](double a) { return std::log(a); }>("log", "log({0})"),
    unary<[](double a) { return std::log(a); }>("ln", "log({0})"),
    unary<[](double a) { return std::log2(a); }>("log2", "log2({0})"),
    unary<[](double a) { return std::log10(a); }>("log10", "log10({0})"),
    unary<[](double a) { return std::sin(a); }>("sin", "sin({0})"),
    unary<[](double a) { return std::cos(a); }>("cos", "cos({0})"),
    unary<[](double a) { return std::tan(a); }>("tan", "tan({0})"),
    unary<[](double a) { return std::asin(a); }>("asin", "asin({0})"),
    unary<[](double a) { return std::acos(a); }>("acos", "acos({0})"),
    unary<[](double a) { return std::atan(a); }>("atan", "atan({0})"),
    unary<[](double a) { return std::sinh(a); }>("sinh", "sinh({0})"),
    unary<[](double a) { return std::cosh(a); }>("cosh", "cosh({0})"),
    unary<[](double a) { return std::tanh(a); }>("tanh", "tanh({0})"),
    unary<[](double a) { return std::erf(a); }>("erf", "erf({0})"),
});

} // namespace

std::span<const Operation> operations() {
    return table;
}

} // namespace nonzero::formula
