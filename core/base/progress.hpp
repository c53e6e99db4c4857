#pragma once

#include "core/base/error.hpp"

#include <atomic>

namespace nonzero {

/// Shared by long work, which writes it, and whoever polls or cancels that work from another thread.
class Progress {
public:
    /// `phase` is a string literal. Throws Cancelled once cancel() was called.
    void report(const char* phase, double fraction) {
        phase_ = phase;
        fraction_ = fraction;
        check();
    }
    void check() const {
        if (cancelled_)
            throw Cancelled();
    }
    [[nodiscard]] bool cancelled() const { return cancelled_; }
    void cancel() { cancelled_ = true; }

    [[nodiscard]] const char* phase() const { return phase_; }
    [[nodiscard]] double fraction() const { return fraction_; }

    /// For callers that neither watch nor cancel.
    static Progress& unwatched() {
        static Progress progress;
        return progress;
    }

private:
    std::atomic<const char*> phase_ = "";
    std::atomic<double> fraction_ = 0;
    std::atomic<bool> cancelled_ = false;
};

} // namespace nonzero
