#pragma once

#include "core/base/scalar.hpp"
#include "core/io/text.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <bit>
#include <cstring>

// The inner loops of the text readers. They take only the usual spellings, and only within a Piece, whose
// last newline stops them. A line that they do not take is parsed again by slower code, which names the
// cause. Digits are taken eight at a time and without branching on their number, which varies too much to
// predict.

namespace nonzero {

inline void skipBlanks(const char*& next) {
    while (isBlank(*next))
        ++next;
}

inline bool endsWord(char each) {
    return isBlank(each) || each == '\n';
}

/// Eight bytes of text.
class Octet {
public:
    explicit Octet(const char* text) {
        static_assert(std::endian::native == std::endian::little);
        std::memcpy(&bytes_, text, sizeof bytes_);
        bytes_ ^= '0' * ones;
    }

    [[nodiscard]] int leadingDigits() const {
        return std::countr_zero(((bytes_ + 0x76 * ones) | bytes_) & 0x80 * ones) / 8;
    }

    /// Of the first `count` digits, from none to all eight.
    [[nodiscard]] std::uint64_t value(int count) const {
        std::uint64_t sums = bytes_ << (32 - 4 * count) << (32 - 4 * count);
        sums = (sums * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
        sums = (sums * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
        return (sums * (10000ULL << 32 | 1)) >> 32;
    }

private:
    static constexpr std::uint64_t ones = 0x0101010101010101;
    std::uint64_t bytes_ = 0;
};

/// One to nineteen digits, below 2^63.
[[gnu::always_inline]] inline bool scanDigits(const char*& next, std::int64_t& value) {
    const Octet octet(next);
    const int count = octet.leadingDigits();
    value = static_cast<std::int64_t>(octet.value(count));
    next += count;
    if (count < 8)
        return count > 0;
    auto wide = static_cast<std::uint64_t>(value);
    for (int more = 0; more < 11 && isDigit(*next); ++more)
        wide = 10 * wide + (*next++ - '0');
    value = static_cast<std::int64_t>(wide);
    return value >= 0 && !isDigit(*next);
}

/// A name without blanks, whose first byte could not open a comment, a quotation or an empty row.
[[gnu::always_inline]] inline bool scanName(const char*& next, char separator, std::string_view& name) {
    const char* const begin = next;
    while (static_cast<unsigned char>(*next) > ' ' && *next != separator)
        ++next;
    name = {begin, next};
    return next != begin && *begin != '#' && *begin != '%' && *begin != '"' && *begin != '{' &&
           *begin != ',' && *begin != ';';
}

/// digits × 10^exponent
struct Decimal {
    std::uint64_t digits = 0;
    int exponent = 0;
    bool negative = false;
    bool hasPoint = false;
    bool hasExponent = false;

    /// Up to 19 significant digits, with an exponent after E or D.
    [[gnu::always_inline]] bool scan(const char*& next, char decimalMark) {
        negative = *next == '-';
        next += negative ? 1 : 0;
        int wholeDigits = 1;
        if (isDigit(next[0]) && next[1] == decimalMark) {
            digits = next[0] - '0';
        } else {
            const Octet whole(next);
            wholeDigits = whole.leadingDigits();
            digits = whole.value(wholeDigits);
        }
        next += wholeDigits;
        hasPoint = *next == decimalMark;
        bool fits = true;
        if (hasPoint)
            fits = scanFraction(++next, wholeDigits);
        if (!fits || wholeDigits - exponent == 0 || isDigit(*next))
            return false;
        hasExponent = (*next | 0x21) == 'e';
        if (!hasExponent)
            return true;
        const bool down = *++next == '-';
        next += down || *next == '+' ? 1 : 0;
        int power = 0;
        const char* const first = next;
        for (; isDigit(*next) && next - first < 4; ++next)
            power = 10 * power + (*next - '0');
        exponent += down ? -power : power;
        return next != first && !isDigit(*next);
    }

    /// Correctly rounded; it may be infinite.
    [[nodiscard, gnu::always_inline, gnu::flatten]] double value() const {
        const auto size = std::bit_cast<std::uint64_t>(fast_float::integer_times_pow10(digits, exponent));
        return std::bit_cast<double>(size | static_cast<std::uint64_t>(negative) << 63);
    }

private:
    static constexpr std::array<std::uint64_t, 9> tens{1,       10,        100,        1000,       10'000,
                                                       100'000, 1'000'000, 10'000'000, 100'000'000};

    [[gnu::always_inline]] void append(Octet octet, int count) {
        digits = digits * tens[count] + octet.value(count);
        exponent -= count;
    }

    [[gnu::always_inline]] bool scanFraction(const char*& next, int wholeDigits) {
        const Octet first(next);
        if (const int count = first.leadingDigits(); count < 8) {
            append(first, count);
            next += count;
            return true;
        }
        append(first, 8);
        next += 8;
        const Octet second(next);
        const Octet third(next + 8);
        const int secondCount = second.leadingDigits();
        const int thirdCount = third.leadingDigits() & -(secondCount / 8);
        const bool fits = wholeDigits + secondCount + thirdCount <= 11 ||
                          digits < tens[std::min(8, 19 - secondCount - thirdCount)];
        append(second, secondCount);
        append(third, thirdCount);
        next += secondCount + thirdCount;
        // fast_float has another way for digits below 2^53, where half of all 16-digit numbers lie.
        const auto small = static_cast<std::uint64_t>(digits <= std::uint64_t{1} << 53);
        digits *= 1 + 999 * small;
        exponent -= 3 * static_cast<int>(small);
        return fits;
    }
};

/// For numbers that are too long for Decimal. Returns the end, or null.
const char* scanLongNumber(const char* from, const char* end, double& value, char decimalMark);

/// A finite number.
[[gnu::always_inline]] inline bool scanNumber(const char*& next, const char* end, double& value,
                                              char decimalMark = '.') {
    const char* const start = next;
    if (Decimal decimal; decimal.scan(next, decimalMark)) [[likely]]
        return isFinite(value = decimal.value());
    const char* const after = scanLongNumber(start, end, value, decimalMark);
    next = after != nullptr ? after : start;
    return after != nullptr;
}

} // namespace nonzero
