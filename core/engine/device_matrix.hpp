#pragma once

#include "core/engine/residency.hpp"
#include "core/engine/transfer.hpp"
#include "core/matrix/snapshot.hpp"
#include "core/product/storage.hpp"
#include "core/solve/operator.hpp"

namespace nonzero {

/// The products with a matrix, or those with its adjoint.
template <class S>
class Multiplier {
public:
    Multiplier() = default;
    Multiplier(const Multiplier&) = delete;
    Multiplier& operator=(const Multiplier&) = delete;
    virtual ~Multiplier() = default;

    [[nodiscard]] virtual Shape shape() const = 0;
    [[nodiscard]] virtual ProductFormat format() const = 0;
    [[nodiscard]] virtual Footprint footprint() const = 0;

    /// Changes whenever recorded products become stale.
    [[nodiscard]] virtual std::uint64_t version() const { return 0; }

    /// Comes before about `products` products of `vectors` vectors each. Throws InputError if a format that
    /// is asked for cannot hold the matrix.
    virtual void prepare(ProductFormat wanted, double products, Index vectors) = 0;
    virtual void count(double /*products*/) {}

    virtual void apply(const S* x, S* y, const Epilogue<S>& epilogue) = 0;

    /// The same for several vectors, column after column.
    virtual void applyToColumns(const S* x, S* y, Index columns) {
        for (std::ptrdiff_t k = 0; k < columns; ++k)
            apply(x + k * shape().columns, y + k * shape().rows, {});
    }
};

/// An operator that follows the snapshots of one system: stored, streamed or computed.
template <class S>
class DeviceMatrix : public Operator<S> {
public:
    [[nodiscard]] virtual Residency residency() const = 0;

    /// That loading it sends.
    [[nodiscard]] virtual std::size_t bytes() const = 0;

    /// Sends what differs in a related snapshot, and waits for it.
    virtual Transfer follow(const Snapshot& next) = 0;

    /// The first call for a side may set it up.
    virtual Multiplier<S>& products(bool adjoint) = 0;

    void applyThen(const S* x, S* y, const Epilogue<S>& epilogue) final {
        products(false).apply(x, y, epilogue);
    }
    void applyAdjoint(const S* x, S* y) final { products(true).apply(x, y, {}); }

    /// Runs `work`, and once more if memory runs out and the matrix can spare some.
    template <class Work>
    decltype(auto) withRoom(Work work) {
        try {
            return work();
        } catch (const OutOfDeviceMemory&) {
            if (!giveWay())
                throw;
        }
        return work();
    }

protected:
    /// Returns whether it freed memory.
    virtual bool giveWay() { return false; }
};

/// For float, a rounded copy of a real matrix.
template <class S>
Matrix<S> matrixOf(const Snapshot& system) {
    if constexpr (std::same_as<S, float>)
        return Matrix<float>(std::get<Matrix<double>>(system.stored().matrix()));
    else
        return std::get<Matrix<S>>(system.stored().matrix());
}

} // namespace nonzero
