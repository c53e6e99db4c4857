#pragma once

#include "ui/document/view.hpp"

namespace nonzero::ui {

/// Finds where the open matrix differs from another, shows that, and can make it the same.
class Comparer : public QObject {
    Q_OBJECT

public:
    explicit Comparer(View& view);

    /// An empty source means the matrix as it was opened.
    void compareWith(const QString& source);
    void applyDifference();

    Background& job() { return job_; }

signals:
    void compared(const QString& summary, bool canApply);

private:
    void run(const QString& name, const std::function<SnapshotPointer(Progress&)>& other, bool applying);

    View& view_;
    SnapshotPointer offered_; ///< what was last compared with
    Background job_;
};

} // namespace nonzero::ui
