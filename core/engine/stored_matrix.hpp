#pragma once

#include "core/base/stopwatch.hpp"
#include "core/engine/device_csr.hpp"
#include "core/engine/kept_format.hpp"
#include "core/engine/send_patch.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "core/solve/preconditioner.hpp"

namespace nonzero {

/// The operator of a matrix that is stored on the device, and follows its edits. A matrix of ones has no
/// values there until something needs them.
template <class Backend, class S>
class StoredMatrix final : public DeviceMatrix<S> {
public:
    /// Queues the upload.
    StoredMatrix(Backend& backend, Matrix<S> matrix)
        : backend_(backend), host_(std::move(matrix)), valued_(host_.entries() == 0 || !host_.allOnes()),
          csr_(backend, host_, valued_), format_(backend, csr_.view()) {}

    [[nodiscard]] Residency residency() const override { return {}; }
    [[nodiscard]] std::size_t bytes() const override { return csr_.view().bytes(); }
    Transfer follow(const Snapshot& next) override { return update(matrixOf<S>(next)); }
    Multiplier<S>& products(bool ofAdjoint) override { return ofAdjoint ? adjoint().format_ : format_; }

    /// Sends what differs in a matrix of the same paging, and waits for it.
    Transfer update(const Matrix<S>& next) {
        const Stopwatch finding;
        const auto change = difference(host_, next, longestPatch(next.entries(), sizeof(S)));
        const auto editedRows = format_.newlyEdited(change, next);
        Transfer transfer{.findingSeconds = finding.seconds()};

        const Stopwatch sending;
        const bool whole = change.patch.values.size() < change.changedValues;
        if (!valued_ && !(whole ? next.allOnes() : std::ranges::all_of(change.patch.values, isOne<S>)))
            storeValues();
        if (!change.pattern.empty()) {
            transfer.bytes =
                this->withRoom([&] { return mergePattern(backend_, csr_, change.pattern, valued_); });
            transfer.route = Route::scatter;
            format_.rebind(csr_.view());
        }
        if (valued_ && whole) {
            transfer.route = Route::whole;
            uploadValues(backend_, csr_.values, next);
            transfer.bytes += csr_.values.bytes();
        } else if (valued_ && change.changedValues > 0) {
            const RoutePlan plan = planRoute(change.patch.positions, sizeof(S));
            transfer.bytes += sendPatch(backend_, change.patch, plan, csr_.values.data());
            transfer.route = plan.route;
        }
        this->withRoom([&] { format_.detach(editedRows); });
        backend_.synchronize();
        transfer.seconds = sending.seconds();
        transfer.wholeBytes = valued_ ? csr_.values.bytes() : csr_.columns.bytes();

        noteEdits(change, next);
        host_ = next;
        if (adjoint_ && transfer.route != Route::nothing)
            transfer.bytes += updateAdjoint(change);
        return transfer;
    }

    void storeValues() {
        if (valued_)
            return;
        csr_.values = this->withRoom([&] { return filled(backend_, csr_.view().entries, S{1}); });
        valued_ = true;
        format_.rebind(csr_.view());
    }

    /// Those since the last call.
    Edits takeEdits() { return std::exchange(edits_, {}); }

    [[nodiscard]] KeptFormat<Backend, S>& format() { return format_; }
    [[nodiscard]] const Matrix<S>& host() const { return host_; }
    [[nodiscard]] const DeviceCsr<S>& master() const { return csr_; }

    [[nodiscard]] Shape shape() const override { return csr_.shape; }
    [[nodiscard]] std::optional<CsrView<S>> csr() const override { return csr_.view(); }

protected:
    bool giveWay() override { return format_.unpack(); }

private:
    /// The adjoint is stored, since cuSPARSE's transposed product is neither repeatable nor, in 13.0, free of
    /// faults.
    StoredMatrix& adjoint() {
        if (!adjoint_)
            adjoint_ =
                this->withRoom([&] { return std::make_unique<StoredMatrix>(backend_, adjointOf(host_)); });
        return *adjoint_;
    }

    /// A small change is mirrored cell by cell; after any other, the adjoint is made anew when it is needed.
    std::size_t updateAdjoint(const Difference<S>& change) {
        constexpr std::size_t entriesPerCell =
            1000; // that transposing gets through in the time of one cell's edit
        if (change.changedValues > 16 + host_.entries() / entriesPerCell ||
            change.rows.size() < change.changedValues || !change.pattern.removedAt.empty()) {
            adjoint_.reset();
            return 0;
        }
        if constexpr (std::same_as<S, float>) {
            throw std::logic_error("a rounded copy follows no edits");
        } else {
            AnyMatrix next = adjoint_->host_;
            for (std::size_t k = 0; k < change.rows.size(); ++k) {
                const Index i = change.rows[k];
                const Index j = host_.row(i).columns[change.patch.positions[k] - host_.rowOffset(i)];
                applyEdit(next, Edit::ofCell(Verb::set, j, i, conjugate(change.patch.values[k])));
            }
            return adjoint_->update(std::get<Matrix<S>>(next)).bytes;
        }
    }

    void noteEdits(const Difference<S>& change, const Matrix<S>& next) {
        edits_.many = edits_.many || change.rows.size() < change.changedValues;
        const std::array<std::span<const Index>, 2> lists{change.rows, change.pattern.removedRows};
        for (const auto list : lists)
            for (std::size_t k = 0; k < list.size() && !edits_.many; ++k)
                if (k == 0 || list[k] != list[k - 1]) {
                    edits_.rows.push_back({list[k], next.row(list[k]).size});
                    edits_.many = edits_.rows.size() > fewRowsOf(next.shape().rows);
                }
    }

    Backend& backend_;
    Matrix<S> host_; ///< what the device holds
    bool valued_;
    DeviceCsr<S> csr_;
    KeptFormat<Backend, S> format_;
    Edits edits_;
    std::unique_ptr<StoredMatrix> adjoint_;
};

} // namespace nonzero
