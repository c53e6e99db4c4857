#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>

/// Marks a function that compiles for the host and for the GPU.
#ifdef __CUDACC__
#define NZ_SHARED __host__ __device__
#else
#define NZ_SHARED
#endif

namespace nonzero {

/// A row, a column, or the position of a stored entry; from 0.
using Index = std::int32_t;

/// One complex type for every backend, laid out like cuDoubleComplex and std::complex<double>.
struct alignas(16) Complex {
    double re;
    double im;

    Complex() = default;
    NZ_SHARED constexpr Complex(double real, double imaginary = 0) : re(real), im(imaginary) {}

    friend bool operator==(Complex, Complex) = default;
    NZ_SHARED friend Complex operator-(Complex a) { return {-a.re, -a.im}; }
    NZ_SHARED friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    NZ_SHARED friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    NZ_SHARED friend Complex operator*(double a, Complex b) { return {a * b.re, a * b.im}; }
    NZ_SHARED friend Complex operator/(Complex a, double b) { return {a.re / b, a.im / b}; }
    NZ_SHARED friend Complex operator*(Complex a, Complex b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    NZ_SHARED friend Complex operator/(Complex a, Complex b) {
        const double size = std::hypot(b.re, b.im); // |b|² could overflow
        return a * Complex{b.re / size, -b.im / size} / size;
    }
    NZ_SHARED Complex& operator+=(Complex b) { return *this = *this + b; }
    NZ_SHARED Complex& operator-=(Complex b) { return *this = *this - b; }
};

template <class S>
inline constexpr bool isComplex = std::same_as<S, Complex>;

template <std::floating_point S>
NZ_SHARED S conjugate(S a) {
    return a;
}
NZ_SHARED inline Complex conjugate(Complex a) {
    return {a.re, -a.im};
}

NZ_SHARED inline double realPart(double a) {
    return a;
}
NZ_SHARED inline double realPart(Complex a) {
    return a.re;
}

NZ_SHARED inline double magnitude(double a) {
    return std::fabs(a);
}
NZ_SHARED inline double magnitude(Complex a) {
    return std::hypot(a.re, a.im);
}

NZ_SHARED inline double squaredMagnitude(double a) {
    return a * a;
}
NZ_SHARED inline double squaredMagnitude(Complex a) {
    return a.re * a.re + a.im * a.im;
}

NZ_SHARED inline bool isFinite(double a) {
    return std::isfinite(a);
}
NZ_SHARED inline bool isFinite(Complex a) {
    return std::isfinite(a.re) && std::isfinite(a.im);
}

/// To the bit, so not with an imaginary part of -0.
template <class S>
bool isOne(S value) {
    if constexpr (isComplex<S>)
        return value == S{1} && !std::signbit(value.im);
    else
        return value == 1;
}

template <class T>
NZ_SHARED T smaller(T a, T b) {
    return b < a ? b : a;
}

template <class T>
NZ_SHARED T larger(T a, T b) {
    return a < b ? b : a;
}

/// How many groups it takes to hold `count`.
template <class T>
NZ_SHARED constexpr T groupsOf(T count, T groupSize) {
    return count / groupSize + (count % groupSize > 0 ? 1 : 0);
}

/// Converts between scalar types; a real type takes the real part.
template <class To, class From>
NZ_SHARED To scalarCast(From value) {
    if constexpr (isComplex<To>)
        return To{value};
    else
        return static_cast<To>(realPart(value));
}

} // namespace nonzero
