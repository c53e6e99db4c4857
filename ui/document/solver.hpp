#pragma once

#include "core/analysis/envelope.hpp"
#include "core/engine/worker.hpp"
#include "ui/document/document.hpp"

#include <QTimer>

namespace nonzero::ui {

struct Solved {
    Answer answer;
    std::vector<Envelope> parts; ///< of x: real, and imaginary if it is complex; none without an x
};

using SolvedPointer = std::shared_ptr<const Solved>;

/// Has the worker solve every snapshot of the document, and turns what it says into signals on the GUI
/// thread. What it says about an earlier document is dropped.
class Solver : public QObject {
    Q_OBJECT

public:
    Solver(Document& document, EngineFactory factory);

    [[nodiscard]] const SolveOptions& options() const { return options_; }
    [[nodiscard]] DeviceChoice deviceChoice() const { return device_.choice; }
    [[nodiscard]] std::size_t gpuBudget() const { return device_.gpuBudget; }

    /// If there is one, PageRank takes the place of solves.
    [[nodiscard]] std::optional<double> rankDamping() const { return rankDamping_; }

    /// Whether the newest request has no answer yet.
    [[nodiscard]] bool busy() const { return finished_ < submitted_; }

    /// The last answer with an x; null if there is none for this document.
    [[nodiscard]] const SolvedPointer& solved() const { return solved_; }

    /// These solve again, from zero.
    void setOptions(const SolveOptions& options) { setOptions(options, rankDamping_); }
    void setOptions(const SolveOptions& options, std::optional<double> rankDamping);
    void setGpuBudget(std::size_t bytes);
    void setDeviceChoice(DeviceChoice choice);
    void solveFromZero();

    /// The kernel lab, once the solve is done.
    void compareKernels() { worker_.compareKernels(); }

    void cancel() { worker_.cancel(); }

signals:
    void optionsChanged();
    void deviceChoiceChanged();
    void deviceChanged(const nonzero::DeviceStatus& status);
    void transferred(const nonzero::Transfer& transfer);
    void multiplied(const nonzero::ProductTiming& timing);
    /// A few dozen times a second, during a solve that takes longer than that.
    void progressed(const nonzero::SolveProgress& progress);
    void answered(const nonzero::ui::SolvedPointer& solved);
    void failed(const QString& message, bool gpuFault);
    void busyChanged();
    void comparing(const QString& activity);
    void compared(const std::optional<nonzero::Comparison>& comparison, const QString& failure);

private:
    Worker::Listener listener();
    void submit(bool fromZero);
    void finish(std::uint64_t ticket);

    Document& document_;
    SolveOptions options_;
    std::optional<double> rankDamping_;
    DeviceOptions device_;
    SolvedPointer solved_;
    std::uint64_t beforeDocument_ = 0; ///< the last ticket of an earlier document
    std::uint64_t submitted_ = 0;
    std::uint64_t finished_ = 0;
    QTimer poll_;
    Worker worker_;
};

} // namespace nonzero::ui
