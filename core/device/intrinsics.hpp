#pragma once

#include "core/base/scalar.hpp"

#include <atomic>
#include <cstring>

// The few things that a kernel does differently on a GPU and on a CPU.

#ifdef __CUDA_ARCH__
#define NZ_UNROLL _Pragma("unroll")
#else
#define NZ_UNROLL
#endif

namespace nonzero {

/// The threads of a GPU run in groups of this many, so packed formats interleave as many rows or entries.
inline constexpr Index warpWidth = 32;

using Hash = unsigned long long; // the type of CUDA's atomics

/// std::array, for kernels.
template <class T, int Size>
struct Few {
    T items[Size]; // NOLINT(modernize-avoid-c-arrays)

    NZ_SHARED T& operator[](int k) { return items[k]; }
    NZ_SHARED const T& operator[](int k) const { return items[k]; }
};

/// Reads what is needed only once, so that it need not push x out of the caches.
template <class T>
NZ_SHARED T readOnce(const T* from) {
#ifdef __CUDA_ARCH__
    return __ldcs(from);
#else
    return *from;
#endif
}

NZ_SHARED inline Complex readOnce(const Complex* from) {
    return {readOnce(&from->re), readOnce(&from->im)};
}

/// Puts `key` in a slot that holds `vacant`, and returns what the slot then holds. Other items of the same
/// launch may do the same.
template <class Key>
NZ_SHARED Key claim(Key* slot, Key vacant, Key key) {
#ifdef __CUDA_ARCH__
    Key held = *slot; // a slot changes only once, so a stale read can only say that it is vacant
    if (held == vacant)
        held = atomicCAS(slot, vacant, key);
#else
    Key held = std::atomic_ref(*slot).load(std::memory_order_relaxed);
    if (held == vacant)
        std::atomic_ref(*slot).compare_exchange_strong(held, key, std::memory_order_relaxed);
#endif
    return held == vacant ? key : held;
}

/// *to += value, where no other item of the launch touches *to. A GPU's thread need not wait for the old
/// value.
template <std::floating_point S>
NZ_SHARED void addWithoutWaiting(S* to, S value) {
#ifdef __CUDA_ARCH__
    atomicAdd(to, value);
#else
    *to += value;
#endif
}

NZ_SHARED inline void addWithoutWaiting(Complex* to, Complex value) {
    *to += value;
}

/// *to += value, where other items may do the same. The order, and so the rounding, varies from run to run.
template <class Number>
NZ_SHARED void addAtomically(Number* to, std::type_identity_t<Number> value) {
#ifdef __CUDA_ARCH__
    atomicAdd(to, value);
#else
    std::atomic_ref(*to).fetch_add(value, std::memory_order_relaxed);
#endif
}

NZ_SHARED inline void addAtomically(Complex* to, Complex value) {
    addAtomically(&to->re, value.re);
    addAtomically(&to->im, value.im);
}

/// *to = max(*to, value), where other items may do the same.
NZ_SHARED inline void raiseAtomically(Index* to, Index value) {
#ifdef __CUDA_ARCH__
    atomicMax(to, value);
#else
    const std::atomic_ref shared(*to);
    for (Index held = shared.load(std::memory_order_relaxed); held < value;)
        if (shared.compare_exchange_weak(held, value, std::memory_order_relaxed))
            return;
#endif
}

/// Starts to bring memory into a GPU's L2 cache. A CPU foresees such reads by itself.
NZ_SHARED inline void prefetch([[maybe_unused]] const void* memory) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" : : "l"(memory));
#endif
}

/// Gives each of `lanes` neighbouring items, a power of two up to Backend::mostLanes, the sum over them.
/// All items must call it, and their number must be a multiple of 32.
template <class Number>
NZ_SHARED Number sumOverLanes(Number sum, [[maybe_unused]] Index lanes) {
#ifdef __CUDA_ARCH__
    for (Index distance = lanes / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
#endif
    return sum;
}

NZ_SHARED inline Complex sumOverLanes(Complex sum, Index lanes) {
    return {sumOverLanes(sum.re, lanes), sumOverLanes(sum.im, lanes)};
}

/// The same over those that come before the item.
NZ_SHARED inline Index sumOverEarlierLanes(Index part, [[maybe_unused]] Index lanes) {
    Index sum = part; // NOLINT(misc-const-correctness): only on the host
#ifdef __CUDA_ARCH__
    for (Index distance = 1; distance < lanes; distance *= 2)
        if (const Index other = __shfl_up_sync(~0U, sum, distance, lanes); threadIdx.x % lanes >= distance)
            sum += other;
#endif
    return sum - part;
}

/// Unlike the value, these tell -0 from 0.
template <std::floating_point S>
NZ_SHARED Hash bitsOf(S value) {
    Hash bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

} // namespace nonzero
