#pragma once

#include "ui/charts/chart.hpp"
#include "ui/lab/kernel_model.hpp"

namespace nonzero::ui {

/// A bar for each kernel's time, in the table's order.
class KernelChart : public Chart {
    Q_OBJECT

public:
    explicit KernelChart(const KernelModel& model);

protected:
    void rebuild() override;

private:
    const KernelModel& model_;
};

/// The time of each way to send an edit, against the edit's size.
class UpdateChart : public Chart {
    Q_OBJECT

public:
    UpdateChart();

    void display(const Comparison& comparison);

protected:
    void rebuild() override;

private:
    void markCrossover(std::optional<double> crossover);

    Comparison comparison_;
};

} // namespace nonzero::ui
