#include "ui/document/background.hpp"

namespace nonzero::ui {

Background::Background() {
    thread_.setMaxThreadCount(1);
    thread_.setExpiryTimeout(-1); // which keeps its OpenMP team too
    // Starting a thread waits while any other loads a library, as the worker does for the first matrix.
    thread_.start([] {});
}

Background::~Background() {
    cancel();
    thread_.waitForDone();
}

void Background::cancel() {
    if (progress_)
        progress_->cancel();
}

void Background::drop() {
    cancel();
    progress_.reset();
    emit busyChanged();
}

std::shared_ptr<Progress> Background::restart() {
    cancel();
    progress_ = std::make_shared<Progress>();
    emit busyChanged();
    return progress_;
}

} // namespace nonzero::ui
