#include "core/base/numbers.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"
#include "ui/block/block_model.hpp"
#include "ui/block/entries_model.hpp"
#include "ui/block/vectors_model.hpp"

#include <QAbstractItemModelTester>
#include <QSignalSpy>

namespace nonzero::test {
namespace {

using namespace ui;

double valueAt(const Document& document, Index row, Index column) {
    return document.snapshot()->entry(row, column).value_or(NAN).re;
}

Block everything(const Document& document) {
    const Shape shape = document.snapshot()->shape();
    return {{0, shape.rows}, {0, shape.columns}};
}

class DocumentTest : public QObject {
    Q_OBJECT

    /// Edits of the whole of the second are resolved off the GUI thread.
    static void addSmallAndLarge() {
        QTest::addColumn<QString>("source");
        QTest::newRow("small") << "gallery:poisson2d,5";
        QTest::newRow("large") << "gallery:poisson2d,200";
    }

private slots:
    static void aDragIsOneStepFromTheValuesAtItsStart_data() { addSmallAndLarge(); }
    static void aDragIsOneStepFromTheValuesAtItsStart() {
        QFETCH(const QString, source);
        Document document;
        document.replace(Loaded::from(source));
        for (const auto& drag : {std::vector{2.0, 5.0, 3.0}, {7.0, 0.5}, {9.0, 1.0}}) {
            for (const double factor : drag)
                document.drag({Verb::scale, everything(document), factor});
            document.endDrag();
        }
        QTRY_VERIFY(document.settled());
        QCOMPARE(document.history().count(), 2);
        QCOMPARE(valueAt(document, 0, 0), 6.0);
        document.history().undo();
        QCOMPARE(valueAt(document, 0, 0), 12.0);
        QVERIFY(document.modified());
        document.history().undo();
        QVERIFY(!document.modified());
    }

    static void undoAndEditsNeedNotWaitForAnEarlierEdit_data() { addSmallAndLarge(); }
    static void undoAndEditsNeedNotWaitForAnEarlierEdit() {
        QFETCH(const QString, source);
        Document document;
        document.replace(Loaded::from(source));
        document.apply({Verb::scale, everything(document), 2});
        QVERIFY(document.modified());
        document.apply(Edit::ofCell(Verb::add, 0, 0, 1));
        document.apply({Verb::scale, everything(document), 10});
        document.history().undo();
        QTRY_COMPARE(valueAt(document, 0, 0), 9.0);
        document.history().redo();
        QTRY_COMPARE(valueAt(document, 0, 0), 90.0);
    }

    static void aRefusedEditChangesNothing_data() { addSmallAndLarge(); }
    static void aRefusedEditChangesNothing() {
        QFETCH(const QString, source);
        Document document;
        document.replace(Loaded::from(source));
        const QSignalSpy refusals(&document, &Document::refused);
        document.apply({Verb::scale, everything(document), 1e308});
        QTRY_COMPARE(refusals.size(), 1);
        VERIFY_CONTAINS(refusals[0][0].toString(), "would overflow");
        QCOMPARE(document.history().count(), 0);
        QCOMPARE(document.snapshot(), document.loaded().snapshot);
    }

    static void anotherRightHandSideIsUndoableAndLeavesTheMatrixSaved() {
        Document document;
        document.replace(Loaded::from("gallery:poisson2d,2"));
        document.chooseRightHandSide("row-sums");
        QTRY_VERIFY(document.settled());
        QCOMPARE(toEigen(document.snapshot()->rightHandSide().values),
                 DenseMatrix(DenseMatrix::Constant(4, 1, 2)));
        QVERIFY(!document.modified());
        document.history().undo();
        QCOMPARE(document.snapshot()->rightHandSide().name, "ones");
    }

    static void theTableShowsAndEditsTheSelection() {
        Document document;
        ui::View view(document);
        BlockModel model(view);
        const QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::QtTest);
        document.replace(Loaded::from("gallery:poisson2d,5"));
        view.select({{10, 13}, {9, 14}});
        QCOMPARE(model.rowCount({}), 3);
        QCOMPARE(model.headerData(0, Qt::Horizontal, Qt::DisplayRole), "10");
        QCOMPARE(model.index(0, 1).data(), "4");
        QCOMPARE(model.index(0, 4).data(), "");

        QVERIFY(model.setData(model.index(0, 4), " 0.123456789 ", Qt::EditRole));
        QCOMPARE(valueAt(document, 10, 13), 0.123456789);
        QCOMPARE(model.index(0, 4).data(Qt::EditRole), "0.123456789");
        QVERIFY(model.index(0, 4).data(Qt::BackgroundRole).isValid());
        QVERIFY(model.setData(model.index(0, 1), "1 - 2i", Qt::EditRole));
        QCOMPARE(model.index(0, 1).data(), "1-2i");
        for (const char* text : {"abc", "nan", "1,5", "1 5"})
            QVERIFY(!model.setData(model.index(0, 1), text, Qt::EditRole));
        QCOMPARE(document.history().count(), 2);

        document.history().setIndex(0);
        QVERIFY(!model.index(0, 4).data(Qt::BackgroundRole).isValid());
        document.setIndexBase(0);
        QCOMPARE(model.headerData(0, Qt::Horizontal, Qt::DisplayRole), "9");
        document.replace(Loaded::from("gallery:poisson2d,2"));
        QCOMPARE(model.columnCount({}), 4);
    }

    static void theListsFollowTheSelectionAndEdits() {
        Document document;
        ui::View view(document);
        const ui::Solver solver(document, startEngine);
        ui::EntriesModel entries(view);
        ui::VectorsModel vectors(view, solver);
        const QAbstractItemModelTester ofEntries(&entries);
        const QAbstractItemModelTester ofVectors(&vectors);
        entries.setWatched(true);
        document.replace(Loaded::from("gallery:poisson2d,3"));
        QTRY_COMPARE(entries.rowCount({}), 33);
        view.setCondition("a > 0");
        QTRY_COMPARE(entries.rowCount({}), 9);
        QVERIFY(entries.setData(entries.index(8, 2), "-5", Qt::EditRole));
        QTRY_COMPARE(entries.rowCount({}), 8);
        QVERIFY(vectors.setData(vectors.index(4, 0), "2i", Qt::EditRole));
        QTRY_COMPARE(vectors.index(4, 0).data().toString(), QString::fromStdString(formatScalar({0, 2})));
        QTRY_VERIFY(!vectors.index(4, 1).data().toString().isEmpty());
        for (const int value : {3, 4}) {
            document.apply(Edit::ofCell(Verb::pin, 2, 2, value));
            QTRY_COMPARE(vectors.index(2, 2).data().toString(), QString::number(value));
        }
        QCOMPARE(vectors.index(3, 2).data().toString(), "");
        QVERIFY(vectors.index(2, 2).data(Qt::ForegroundRole).isNull());
        QVERIFY(vectors.setData(vectors.index(2, 0), "99", Qt::EditRole));
        QTRY_VERIFY(!vectors.index(2, 2).data(Qt::ForegroundRole).isNull());
    }

    static void aHugeSelectionOpensWhereItsEntriesAre() {
        Document document;
        ui::View view(document);
        document.replace(Loaded::from("gallery:poisson2d,400"));
        view.select({{0, 160'000}, {90'000, 160'000}});
        const BlockModel model(view);
        QCOMPARE(model.rowCount({}), 160'000);
        QVERIFY(!model.firstEntry().data().toString().isEmpty());
    }
};

const bool added = addSuite<DocumentTest>("DocumentTest");

} // namespace
} // namespace nonzero::test

#include "document_test.moc"
