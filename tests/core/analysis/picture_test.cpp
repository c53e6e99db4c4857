#include "core/analysis/facts.hpp"
#include "core/analysis/fields.hpp"
#include "core/analysis/palette.hpp"
#include "core/analysis/pyramid.hpp"
#include "core/matrix/edit.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

#include <set>

namespace nonzero::test {
namespace {

bool sameBins(const Raster& a, const Raster& b) {
    const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
    return a.block == b.block && std::ranges::equal(a.lines, b.lines, [&](const auto& x, const auto& y) {
               return std::ranges::equal(*x, *y, same);
           });
}

int contrastOf(Rgb a, Rgb b) {
    int most = 0;
    for (const int shift : {0, 8, 16})
        most = std::max(most,
                        std::abs(static_cast<int>(a >> shift & 0xFF) - static_cast<int>(b >> shift & 0xFF)));
    return most;
}

/// With row and column k moved to 37 k modulo the size.
DenseMatrix shuffled(const DenseMatrix& a) {
    DenseMatrix moved = a;
    for (Index i = 0; i < a.rows(); ++i)
        for (Index j = 0; j < a.rows(); ++j)
            moved(37 * i % a.rows(), 37 * j % a.rows()) = a(i, j);
    return moved;
}

class PictureTest : public QObject {
    Q_OBJECT

private slots:
    static void thePyramidFollowsEditsAndRedrawsOnlyTheirLines() {
        const auto system = gallery("poisson3d,86"); // large enough for a base
        const auto changed = shared(edited(*system, Edit::ofCell(Verb::set, 400'000, 17, 9)));
        for (const Colouring colouring :
             {Colouring::value, Colouring::density, Colouring::asymmetry, Colouring::difference})
            for (const auto& [block, binSize] : {std::pair(Block{{300'000, 636'056}, {0, 500'000}}, 900),
                                                 {{{399'000, 401'000}, {0, 500}}, 4}}) {
                Pyramid pyramid;
                Scene scene{system, system};
                scene.colouring = colouring;
                const Raster before = pyramid.view(scene, block, binSize);
                scene.system = changed;
                const Raster after = pyramid.view(scene, block, binSize);
                QVERIFY(!sameBins(after, before) && sameBins(after, rasterise(scene, block, after.binSize)));
                QCOMPARE(after.lines[0] == before.lines[0],
                         binSize == 4 && colouring != Colouring::asymmetry);
            }
    }

    static void aStrayEntryShowsInEveryColouring() {
        for (const Complex value :
             {Complex(1e-300), Complex(-1e-9), Complex(0), Complex(0, 1e-5), Complex(0, -3)})
            for (const auto& colouring : colourings)
                for (const Rgb paper : {Palette::white, Rgb{0x181B20}}) {
                    const auto system = gallery("poisson2d,40");
                    Scene scene{shared(edited(*system, Edit::ofCell(Verb::set, 1599, 0, value))), system};
                    scene.colouring = colouring.id;
                    const Pixels pixels = stretched(rasterise(scene, {{0, 1600}, {0, 1600}}, 25),
                                                    {scene, computeFacts(*system).rows, 25, paper}, 64);
                    QCOMPARE_GE(contrastOf(pixels.colours[std::size_t{63} * 64], paper), 48);
                    QCOMPARE(pixels.colours[63], paper);
                }
    }

    static void orderingsFindTheHiddenShape() {
        const auto strip = systemOf(shuffled(toEigen(*gallery("poisson2d,10"))));
        const auto banded = orderingOf(*strip, Order::rcm);
        QCOMPARE(banded->bandwidth, 10);
        QCOMPARE_GT(banded->bandwidthBefore, 50);

        DenseMatrix arrow = DenseMatrix::Identity(200, 200);
        arrow.row(5).setOnes();
        for (const Order order : {Order::amd, Order::metis})
            QCOMPARE(orderingOf(*systemOf(arrow), order)->rows.indexAt(199), 5);

        const DenseMatrix upper =
            (randomMatrix({100, 100}, 0.2, false, 1) + 9 * DenseMatrix::Identity(100, 100))
                .triangularView<Eigen::Upper>();
        const auto system = systemOf(shuffled(upper).rowwise().reverse());
        const auto triangular = orderingOf(*system, Order::triangular);
        QCOMPARE(triangular->blocks, 100);
        forEachEntry(*system, [&](Index i, Index j, Complex) {
            QCOMPARE_LE(triangular->rows.placeOf(i), triangular->columns.placeOf(j));
        });
    }

    static void storedZerosKeepTheirPlacesInATriangularOrder() {
        DenseMatrix upper = DenseMatrix::Identity(12, 12);
        upper.diagonal(1).setOnes();
        const Snapshot system = edited(edited(*systemOf(upper), Edit::ofCell(Verb::set, 0, 0, 0)),
                                       Edit::ofCell(Verb::set, 11, 11, 0));
        QCOMPARE(orderingOf(system, Order::triangular)->blocks, 12);
    }

    static void aStructurallySingularMatrixHasATriangularOrderToo() {
        DenseMatrix upper = (randomMatrix({60, 60}, 0.05, false, 2) + 9 * DenseMatrix::Identity(60, 60))
                                .triangularView<Eigen::Upper>();
        upper.topRows(3).setZero();
        const auto ordering = orderingOf(*systemOf(upper.rowwise().reverse()), Order::triangular);
        std::set<Index> columns;
        Index onDiagonal = 0;
        for (Index place = 0; place < 60; ++place) {
            const Index column = ordering->columns.indexAt(place);
            columns.insert(column);
            onDiagonal += upper(ordering->rows.indexAt(place), 59 - column) != 0.0 ? 1 : 0;
        }
        QCOMPARE(columns.size(), 60U);
        QCOMPARE(onDiagonal, 57);
    }

    static void gridsAreToldFromTheirDiagonals() {
        QVERIFY(guessGrid(*gallery("convection2d,12")) == Grid(12, 12));
        QVERIFY(guessGrid(*gallery("jump3d,7")) == Grid(7, 7, 7));
        QVERIFY(guessGrid(*gallery("box3d,9")) == Grid(9, 9, 9));
        QVERIFY(guessGrid(*gallery("beam3d,4")) == Grid(5, 5, 16, 3));
        QVERIFY(!guessGrid(*gallery("cloud3d,1000")));
        QVERIFY(parseGrid("4 × 5x3", 120) == Grid(4, 5, 3, 2));
        VERIFY_CONTAINS(refusalOf([] { parseGrid("7 x 7", 120); }), "does not fit");
    }

    static void aSliceLosesNoSpike() {
        Array<double> values(20'000, 1.0);
        values[12'345] = -7;
        const Slice slice = sliceOf(Dense::column(values), {100, 100, 2}, 1, 10);
        QCOMPARE(slice.values[24], -7.0);
        QCOMPARE(slice.unknowns[24], 12'345);
    }
};

const bool added = addSuite<PictureTest>("PictureTest");

} // namespace
} // namespace nonzero::test

#include "picture_test.moc"
