#include "ui/window/export_menu.hpp"

#include "core/base/numbers.hpp"
#include "core/io/cluster_export.hpp"
#include "ui/charts/chart.hpp"
#include "ui/pattern/pattern_panel.hpp"
#include "ui/pattern/pattern_plot.hpp"

#include <QBuffer>
#include <QMenu>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <format>

namespace nonzero::ui {
namespace {

using Paint = std::function<void(QPaintDevice&)>;

QByteArray pictureOf(QSize size, const Paint& paint, const QString& type) {
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    constexpr int dotsPerInch = 96;
    if (type == "svg") {
        QSvgGenerator svg(QSvgGenerator::SvgVersion::Svg11); // the default has no clipping
        svg.setOutputDevice(&bytes);
        svg.setResolution(dotsPerInch);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        paint(svg);
    } else if (type == "pdf") {
        QPdfWriter pdf(&bytes);
        pdf.setResolution(dotsPerInch);
        pdf.setPageLayout({QPageSize(QSizeF(size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch),
                           QPageLayout::Portrait,
                           {}});
        paint(pdf);
    } else {
        QImage image(2 * size, QImage::Format_RGB32);
        image.setDevicePixelRatio(2);
        paint(image);
        constexpr int lightCompression = 80;
        image.save(&bytes, "PNG", lightCompression);
    }
    return bytes.data();
}

/// The stored entries in sight, by their own indices.
CsvWriter entriesInSight(const View& view, Block visible) {
    return [system = view.document().snapshot(), aim = view.editOf(visible, Verb::remove),
            base = view.document().indexBase()](AtomicFile& file, Progress& progress) {
        std::string text = "row,column,value\n";
        Matcher matcher(aim.block, aim.filter, system->complex());
        system->visitRows([&](const auto& matrix) {
            for (Index i = aim.block.rows.begin; i < aim.block.rows.end; ++i) {
                const auto row = matrix.row(i);
                matcher.forEntries(i, row, [&](Index k, Matcher::Hit) {
                    text += std::format("{},{},{}\n", i + base, row.columns[k] + base,
                                        formatScalar(row.value(k)));
                });
                flushIfLong(text, file, progress, 1.0 * (i - aim.block.rows.begin) / aim.block.rows.size());
            }
        });
        file.write(text);
    };
}

void askToExport(Files& files, const QString& name, QSize size, const Paint& paint,
                 const std::function<CsvWriter()>& data) {
    const QStringList filters{Files::tr("PNG picture (*.png)"), Files::tr("SVG drawing (*.svg)"),
                              Files::tr("PDF drawing (*.pdf)"), Files::tr("The data as CSV (*.csv)")};
    files.askForFile(QFileDialog::AcceptSave, Files::tr("Export"), filters,
                     files.suggestedName("-" + name + ".png"), [=, &files](const QString& path) {
                         const QString type = QFileInfo(path).suffix().toLower();
                         if (!QStringList{"png", "svg", "pdf", "csv"}.contains(type)) {
                             emit files.failed(
                                 Files::tr("%1 does not end in .png, .svg, .pdf or .csv.").arg(path));
                             return;
                         }
                         const CsvWriter write =
                             type == "csv" ? data() : writerOf(pictureOf(size, paint, type).toStdString());
                         files.write(
                             path,
                             [write](const std::filesystem::path& target, Progress& progress) {
                                 AtomicFile file(target);
                                 write(file, progress);
                                 file.commit();
                             },
                             [] {});
                     });
}

void askToExportForCluster(const Document& document, const Solver& solver, Files& files) {
    files.askForFile(QFileDialog::AcceptSave, Files::tr("Export for a cluster"),
                     {Files::tr("Shell script, with a folder beside it (*.sh)")}, files.suggestedName(".sh"),
                     [&](const QString& path) {
                         const auto work = [opened = document.loaded().snapshot, steps = document.steps(),
                                            reading = document.loaded().options, solving = solver.options()](
                                               const std::filesystem::path& target, Progress& progress) {
                             exportForCluster(*opened, steps, reading, solving, target, progress);
                         };
                         files.write(path, work, [] {});
                     });
}

} // namespace

void addExports(QMenu& menu, const QWidget& window, const View& view, const Solver& solver, Files& files) {
    auto* const panel = window.findChild<PatternPanel*>();
    const auto* const pattern = window.findChild<PatternPlot*>();
    menu.addAction(Files::tr("&Pattern…"), pattern, [=, &view, &files] {
        askToExport(
            files, "pattern", panel->size(), [=](QPaintDevice& device) { panel->paintOn(device); },
            [=, &view] { return entriesInSight(view, pattern->viewport().visibleBlock()); });
    });
    for (Chart* const chart : window.findChildren<Chart*>()) {
        QAction* const action = menu.addAction(chart->accessibleName() + "…", chart, [=, &files] {
            constexpr QSize size(640, 400);
            askToExport(
                files, chart->objectName(), size, [=](QPaintDevice& device) { chart->paintOn(device, size); },
                [=] { return chart->csv(); });
        });
        QObject::connect(&menu, &QMenu::aboutToShow, action, [=] { action->setVisible(chart->isVisible()); });
    }
    menu.addAction(Files::tr("&Edit script…"), &files, [&] {
        files.askForFile(QFileDialog::AcceptSave, Files::tr("Export the edits"),
                         {Files::tr("Edit script (*.edits)")}, files.suggestedName(".edits"),
                         [&](const QString& path) {
                             files.write(
                                 path,
                                 [steps = view.document().script()](const std::filesystem::path& target,
                                                                    Progress&) { saveScript(steps, target); },
                                 [] {});
                         });
    });
    menu.addAction(Files::tr("For a &cluster…"), &files,
                   [&] { askToExportForCluster(view.document(), solver, files); });
}

} // namespace nonzero::ui
