#pragma once

#include "core/findings/examination.hpp"
#include "ui/document/solver.hpp"

namespace nonzero::ui {

/// Examines each snapshot once edits pause and the solver is idle, and stops as soon as it is not.
class Examiner : public QObject {
    Q_OBJECT

public:
    Examiner(const Document& document, const Solver& solver);

    /// Of the document as it is; null until that is known.
    [[nodiscard]] const std::shared_ptr<const Examination>& result() const { return result_; }

    /// Again, with estimates whatever the size.
    void estimate() { examine(estimator_, true); }
    Background& estimator() { return estimator_; }

signals:
    void changed();
    void failed(const QString& message);

private:
    void outdate();
    void examine(Background& job, bool estimates);

    const Document& document_;
    SnapshotPointer examined_;
    std::shared_ptr<const Examination> result_;
    QTimer pause_;
    Background examiner_;
    Background estimator_;
};

} // namespace nonzero::ui
