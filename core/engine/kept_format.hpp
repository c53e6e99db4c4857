#pragma once

#include "core/engine/device_matrix.hpp"
#include "core/matrix/difference.hpp"
#include "core/product/formats.hpp"
#include "core/product/survey.hpp"

#include <format>
#include <optional>

namespace nonzero {

/// The storage that a stored matrix's products use: when it is packed, and how it follows edits.
template <class Backend, class S>
class KeptFormat final : public Multiplier<S> {
public:
    /// What choosing and packing may cost, in plain products.
    static constexpr double packingCost = 50;

    KeptFormat(Backend& backend, CsrView<S> master)
        : backend_(backend), kept_(Formats<Backend, S>::plain(backend, master)) {}

    [[nodiscard]] Shape shape() const override { return storage().master().shape; }
    [[nodiscard]] ProductFormat format() const override { return kept_.format; }
    [[nodiscard]] Footprint footprint() const override { return storage().footprint(); }
    [[nodiscard]] std::uint64_t version() const override { return version_; }

    void apply(const S* x, S* y, const Epilogue<S>& epilogue) override { storage().apply(x, y, epilogue); }
    void applyToColumns(const S* x, S* y, Index columns) override { storage().applyToColumns(x, y, columns); }

    /// An automatic choice is put off until the products since the last one would have paid for it. A format
    /// that an edit has outgrown gives way to an automatic choice.
    void prepare(ProductFormat wanted, double products, Index vectors) override {
        if (wanted == wanted_ && vectors == vectors_ && !due_)
            return;
        if (wanted != wanted_ || vectors != vectors_) {
            unpack();
            winner_.reset();
            pinnedOnce_ = false;
        }
        wanted_ = wanted;
        vectors_ = vectors;
        if (wanted == ProductFormat::automatic && plainProducts_ + products < packingCost)
            return;
        keep(pack());
        pinnedOnce_ = true;
        detached_.assign(packed() ? storage().master().shape.rows : 0, false);
        // Plain CSR may have won only for want of memory, so the choice comes up again, rarely.
        due_ = kept_.format == ProductFormat::csr && wanted != ProductFormat::csr;
        winner_ = due_ ? std::nullopt : std::optional(kept_.format);
        plainProducts_ = due_ ? -100 * packingCost : 0;
    }

    /// The matrix is an edit of one that took the format that is asked for.
    void inherit(ProductFormat wanted) {
        wanted_ = wanted;
        pinnedOnce_ = true;
    }
    [[nodiscard]] ProductFormat wanted() const { return pinnedOnce_ ? wanted_ : ProductFormat::automatic; }

    void count(double products) override { plainProducts_ += products; }

    /// Goes back to the master, and returns whether that freed memory.
    bool unpack() {
        const bool freed = packed();
        if (kept_.format != ProductFormat::csr)
            keep(Formats<Backend, S>::plain(backend_, storage().master()));
        due_ = true;
        plainProducts_ = 0;
        return freed;
    }

    /// The rows of a change that the packed copy still holds. If too many are then edited, it is dropped;
    /// if a row becomes so long that another format may suit, the choice is made again.
    std::vector<EditedRow> newlyEdited(const Difference<S>& change, const Matrix<S>& after) {
        if (makesRowLong(change.pattern, after)) {
            unpack();
            winner_.reset();
        }
        std::vector<EditedRow> rows;
        const std::size_t most = fewRowsOf(after.shape().rows);
        const std::array<std::span<const Index>, 2> lists{change.rows, change.pattern.removedRows};
        for (const auto list : lists)
            for (std::size_t k = 0; packed() && k < list.size() && detachedCount_ <= most; ++k)
                if (!detached_[list[k]]) {
                    detached_[list[k]] = true;
                    ++detachedCount_;
                    rows.push_back({list[k], after.row(list[k]).size});
                }
        if (packed() && (detachedCount_ > most || change.rows.size() < change.changedValues))
            unpack();
        return rows;
    }

    void detach(std::span<const EditedRow> rows) {
        if (packed() && !rows.empty() && storage().detach(rows))
            ++version_;
    }

    void rebind(CsrView<S> master) {
        if (kept_.format == ProductFormat::csr &&
            (master.values == nullptr) != (storage().master().values == nullptr))
            kept_ = Formats<Backend, S>::plain(backend_, master);
        else
            storage().rebind(master);
        ++version_;
    }

private:
    [[nodiscard]] Storage<S>& storage() const { return *kept_.storage; }

    [[nodiscard]] bool packed() const {
        return kept_.format != ProductFormat::csr && kept_.format != ProductFormat::rows;
    }

    static bool makesRowLong(const PatternChange& change, const Matrix<S>& after) {
        const Index most = longestBalancedRow(after.entries());
        const auto& rows = change.insertedRows;
        for (auto first = rows.begin(); first != rows.end();) {
            const Index length = after.row(*first).size;
            const auto end = std::upper_bound(first, rows.end(), *first);
            if (length > most && length - (end - first) <= most)
                return true;
            first = end;
        }
        return false;
    }

    Formatted<S> pack() {
        const CsrView<S> master = storage().master();
        try {
            return Formats<Backend, S>::make(
                backend_, master, wanted_ == ProductFormat::automatic ? winner_.value_or(wanted_) : wanted_,
                vectors_);
        } catch (const Declined& reason) {
            if (wanted_ != ProductFormat::automatic && !pinnedOnce_)
                throw InputError(std::format("the format {} cannot hold this matrix: {}",
                                             rowOf(productFormats, wanted_).name, reason.what()));
        }
        return Formats<Backend, S>::make(backend_, master, ProductFormat::automatic, vectors_);
    }

    void keep(Formatted<S> next) {
        kept_ = std::move(next);
        detachedCount_ = 0;
        ++version_;
    }

    Backend& backend_;
    Formatted<S> kept_;
    ProductFormat wanted_ = ProductFormat::automatic;
    Index vectors_ = 1;
    bool due_ = true;                     ///< whether what is kept only stands in for what is wanted
    std::optional<ProductFormat> winner_; ///< of the last choice, which repacking need not repeat
    bool pinnedOnce_ = false;
    double plainProducts_ = 0;
    std::vector<bool> detached_;
    std::size_t detachedCount_ = 0;
    std::uint64_t version_ = 0;
};

} // namespace nonzero
