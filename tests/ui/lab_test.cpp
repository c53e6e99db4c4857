#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"
#include "ui/lab/kernel_model.hpp"
#include "ui/lab/lab_charts.hpp"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QHeaderView>
#include <QTableView>
#include <qcustomplot.h>

namespace nonzero::test {
namespace {

class LabTest : public QObject {
    Q_OBJECT

private slots:
    static void runSortExportAndPin() {
        const Scratch scratch;
        Person person;
        person.openAndSettle(qEnvironmentVariable("NONZERO_WINDOW_SOURCE", "gallery:jump3d,24"));
        auto& table = person.find<QTableView>("kernels");
        auto* const model = qobject_cast<ui::KernelModel*>(table.model());
        const QAbstractItemModelTester tester(model);
        Person::press(QKeySequence("Ctrl+K"));
        Person::waitFor("the figures", [&] { return !model->kernels().empty(); });

        const auto timed = [&] {
            auto kernels = model->kernels();
            std::erase_if(kernels, [](const KernelResult& kernel) { return !kernel.declined.empty(); });
            return kernels;
        };
        QVERIFY(std::ranges::is_sorted(timed(), {}, &KernelResult::seconds));
        const auto declined = std::span(model->kernels()).subspan(timed().size());
        QCOMPARE(std::ranges::count(declined, "dense", &KernelResult::name), 1);
        table.window()->resize(1060, 700);
        person.screenshot("lab", table.window());
        QTRY_COMPARE(person.find<QCustomPlot>("kernelTimes").plottableCount(), std::ssize(timed()));
        QTRY_COMPARE(person.find<QCustomPlot>("updateTimes").graphCount(), 5);

        const QAbstractItemModel& offers = *person.find<QComboBox>("format").model();
        for (const KernelResult& kernel : model->kernels())
            if (const auto format = kernel.format)
                QCOMPARE(offers.flags(offers.index(static_cast<int>(*format), 0)).testFlag(Qt::ItemIsEnabled),
                         kernel.declined.empty());

        constexpr int bytesPerEntry = 5;
        const QHeaderView& header = *table.horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                          {header.sectionViewportPosition(bytesPerEntry) + 20, 5});
        QVERIFY(std::ranges::is_sorted(timed(), {}, &KernelResult::bytesPerEntry));

        QTest::mouseClick(&person.find("exportLab"), Qt::LeftButton);
        Person::dialog();
        Person::type(QString::fromStdString(scratch.path("table.csv")));
        Person::press(Qt::Key_Return);
        Person::waitFor("the export", [&] { return person.textOf("labStatus").startsWith("Saved"); });
        QCOMPARE(contentsOf(scratch.path("table.csv")).count('\n'), std::ssize(model->kernels()) + 1);

        QTest::keyClick(&person.find<QComboBox>("format"), Qt::Key_End);
        const auto pinned = static_cast<ProductFormat>(person.find<QComboBox>("format").currentIndex());
        QVERIFY(pinned >= ProductFormat::panels);
        QCOMPARE(person.settle()->answer.report.format, pinned);
    }

    static void theChartOfEditsNamesTheCrossoverOrSaysThereIsNone() {
        ui::UpdateChart chart;
        chart.show();
        const auto mark = [&] {
            const auto* const label =
                qobject_cast<QCPItemText*>(chart.itemCount() > 0 ? chart.item() : nullptr);
            return label != nullptr ? label->text() : QString();
        };
        Comparison comparison;
        comparison.editSizes = {1, 10'000};
        comparison.updates.push_back({"scatter kernel", {1e-5, 1e-3}});
        chart.display(comparison);
        QTRY_COMPARE(mark(), "no crossover");
        comparison.crossover = 2500;
        chart.display(comparison);
        QTRY_COMPARE(mark(), "crossover: 2,500");
    }
};

const bool added = addSuite<LabTest>("LabTest");

} // namespace
} // namespace nonzero::test

#include "lab_test.moc"
