#pragma once

#include "app/cli/commands.hpp"
#include "core/analysis/facts.hpp"

#include <thread>

namespace nonzero::cli {

/// While it lives, a line on standard error shows progress, if that is a terminal.
class ProgressLine {
public:
    ProgressLine();
    Progress& progress() { return progress_; }

private:
    Progress progress_;
    std::jthread painter_;
};

void printLine(std::string_view line);
void printTable(std::span<const FactLine> lines);
void printJson(const Json& object);

/// On standard error, after the program's name.
void printMessage(std::string_view message);

class TerminalObserver final : public SolveObserver {
public:
    explicit TerminalObserver(double rtol) : rtol_(rtol) {}

    void progressed(std::span<const double> residuals) override {
        if (!residuals.empty())
            line_.progress().report("Solving", digitsGained(residuals.back(), rtol_));
    }

private:
    double rtol_;
    ProgressLine line_;
};

} // namespace nonzero::cli
