#pragma once

#include "ui/window/files.hpp"

class QMenu;

namespace nonzero::ui {

/// An action for the pattern, for each chart that the window has, and for the edit script.
void addExports(QMenu& menu, const QWidget& window, const View& view, const Solver& solver, Files& files);

} // namespace nonzero::ui
