#pragma once

#include "core/base/error.hpp"
#include "core/base/named.hpp"

#include <array>
#include <cstdint>

namespace nonzero {

/// How A is stored for products.
enum class ProductFormat : std::uint8_t { automatic, csr, rows, stencil, sliced, panels, windows };

inline constexpr std::array<Choice<ProductFormat>, 7> productFormats{{
    {ProductFormat::automatic, "auto", "Automatic"},
    {ProductFormat::csr, "csr", "CSR"},
    {ProductFormat::rows, "rows", "CSR, fused"},
    {ProductFormat::stencil, "stencil", "Stencil"},
    {ProductFormat::sliced, "sliced", "Sliced"},
    {ProductFormat::panels, "panels", "Panels"},
    {ProductFormat::windows, "windows", "Windows"},
}};

/// A format cannot hold this matrix. The message is the reason, as a clause.
class Declined : public InputError {
public:
    using InputError::InputError;
};

} // namespace nonzero
