#include "ui/document/examiner.hpp"

namespace nonzero::ui {

Examiner::Examiner(const Document& document, const Solver& solver) : document_(document) {
    pause_.setSingleShot(true);
    pause_.setInterval(150);
    connect(&pause_, &QTimer::timeout, this, [this, &solver] {
        if (!solver.busy() && !result_ && document_.snapshot())
            examine(examiner_, false);
    });
    connect(&solver, &Solver::busyChanged, this, [this] {
        examiner_.drop();
        pause_.start();
    });
    connect(&document, &Document::indexBaseChanged, this, &Examiner::outdate);
    connect(&document, &Document::changed, this, [this] {
        if (!examined_ || !examined_->sharesMatrix(*document_.snapshot()))
            outdate();
    });
}

void Examiner::outdate() {
    examiner_.drop();
    estimator_.drop();
    examined_ = nullptr;
    pause_.start();
    if (std::exchange(result_, nullptr))
        emit changed();
}

void Examiner::examine(Background& job, bool estimates) {
    examiner_.drop();
    const auto work = [estimates, system = document_.snapshot(),
                       base = document_.indexBase()](Progress& progress) {
        return sharedAndFreedAside(nonzero::examine(*system, estimates, base, progress));
    };
    job.start(work,
              [this, system = document_.snapshot()](std::future<std::shared_ptr<const Examination>> found) {
                  try {
                      result_ = found.get();
                      examined_ = system;
                      emit changed();
                  } catch (const Cancelled&) {
                      pause_.start();
                  } catch (const std::exception& error) {
                      emit failed(messageOf(error));
                  }
              });
}

} // namespace nonzero::ui
