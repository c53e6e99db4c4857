#include "core/base/hash.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "core/product/survey.hpp"
#include "tests/support/backend_suite.hpp"

#include <random>

namespace nonzero::test {
namespace {

constexpr std::array pinned{ProductFormat::csr,    ProductFormat::rows,   ProductFormat::stencil,
                            ProductFormat::sliced, ProductFormat::panels, ProductFormat::windows};

/// From the document's own entries, without a dense copy.
DenseMatrix expectedProduct(const Snapshot& system, const DenseMatrix& x, bool transpose) {
    DenseMatrix y = DenseMatrix::Zero(transpose ? system.shape().columns : system.shape().rows, x.cols());
    forEachEntry(system, [&](Index i, Index j, Complex value) {
        y.row(transpose ? j : i) += std::complex(value.re, value.im) * x.row(transpose ? i : j);
    });
    return y;
}

/// Three entries a row anywhere in a very wide matrix, and a row of many.
SnapshotPointer scatteredMatrix() {
    constexpr Shape shape{301, 1'500'000};
    Triplets<double> cells;
    for (Index k = 0; k < 9000; ++k) {
        cells.rows.push_back(k < 3000 ? 100 : k % shape.rows / 2 * 2);
        cells.columns.push_back(static_cast<Index>(stirred(0, k) % shape.columns));
    }
    return shared(buildMatrix<double>(shape, {cells}));
}

/// Rows of many lengths along a band, with empty rows, a stretch of empty columns, and perhaps a row across
/// it all.
SnapshotPointer bandMatrix(bool valued, bool crossed) {
    constexpr Shape shape{333, 110'001};
    Triplets<double> cells;
    const auto put = [&](Index i, Index j) {
        cells.rows.push_back(i);
        cells.columns.push_back(j);
        if (valued)
            cells.values.push_back(uniformAt(i, j) - 0.5);
    };
    for (Index i = 0; i < shape.rows; ++i)
        for (Index k = 0; i % 7 != 3 && k < 20 + i % 50; ++k)
            put(i, i * 100 + (i > 150 ? 70'000 : 0) + k * k / 8 + k);
    put(3, 0);
    put(3, crossed ? shape.columns - 1 : 1);
    return shared(buildMatrix<double>(shape, {cells}));
}

class FormatTest : public BackendSuite {
    Q_OBJECT

    double errorOf(const Snapshot& system, const ProductOptions& options, Index vectors = 1) {
        const Shape shape = system.shape();
        const DenseMatrix x =
            randomMatrix({options.transpose ? shape.rows : shape.columns, vectors}, 1, false, 5);
        return relativeError(toEigen(engine().multiply(fromEigen(x), options).y),
                             expectedProduct(system, x, options.transpose));
    }

    ProductTiming timingIn(ProductFormat format, const SnapshotPointer& system) {
        engine().update(system);
        return engine()
            .multiply(Dense::column(Array<double>(system->shape().columns, 1.0)), {.format = format})
            .timing;
    }

private slots:
    void everyFormatGivesTheProductOfEveryShape() {
        DenseMatrix oneLongRow = randomMatrix({170, 900}, 0.01, false, 1);
        oneLongRow.row(7).head(300).setConstant(0.5);
        for (const auto& system :
             {systemOf(oneLongRow), systemOf(randomMatrix({1, 1}, 1, false, 2)),
              systemOf(randomMatrix({257, 131}, 0.01, false, 3)), systemOf(DenseMatrix::Zero(3, 4)),
              systemOf(randomMatrix({1, 77}, 1, false, 4)), gallery("poisson3d,9"), gallery("jump3d,7"),
              gallery("convection2d,17"), gallery("block3d,4"), gallery("cloud3d,700"),
              gallery("thin,random,1000")})
            for (const ProductFormat format : pinned) {
                engine().update(system);
                QCOMPARE_LT(errorOf(*system, {.format = format}), 1e-14);
                QCOMPARE_LT(errorOf(*system, {.transpose = true, .format = format}, 5), 1e-14);
                QCOMPARE_LT(errorOf(*system, {.singlePrecision = true, .format = format}, 3), 1e-5);
            }
    }

    void longRowsAndScatteredColumnsGoInPanels() {
        for (const auto& system : {gallery("web,3000,0.5"), scatteredMatrix()}) {
            engine().update(system);
            QCOMPARE_LT(errorOf(*system, {.format = ProductFormat::panels}), 1e-14);
            QCOMPARE_LT(errorOf(*system, {.format = ProductFormat::panels}, 2), 1e-14);
            QCOMPARE_LT(errorOf(*system, {}), 1e-14);
        }
        const auto web = gallery("web,500");
        engine().update(web);
        QCOMPARE_LT(errorOf(*web, {.format = ProductFormat::panels}, 11), 1e-14);
    }

    void aRowMayEndInAnyTile() {
        constexpr Index run = 256 * 256; // entries whose carries one block of a GPU adds
        const std::vector<Index> lengths{run, 255,         1, 257,      run - 512, 0,
                                         700, 2 * run + 1, 3, 10 * run, 9000,      run - 1};
        const auto system = shared(Matrix<double>({static_cast<Index>(lengths.size()), 10 * run}, lengths,
                                                  true, [&](Index i, Index* columns, double* values) {
                                                      for (Index k = 0; k < lengths[i]; ++k) {
                                                          columns[k] = k;
                                                          values[k] = uniformAt(i, k) - 0.5;
                                                      }
                                                  }));
        engine().update(system);
        for (const ProductFormat format : {ProductFormat::panels, ProductFormat::windows})
            for (const Index vectors : {1, 3})
                QCOMPARE_LT(errorOf(*system, {.format = format}, vectors), 1e-12);
    }

    void aBandGoesInWindowsForAnyNumberOfVectorsAndFollowsEdits() {
        for (const int kind : {0, 1, 2, 3}) {
            const auto band = bandMatrix(kind % 2 == 1, kind >= 2);
            const auto changed = shared(edited(*band, Edit::ofCell(Verb::set, 200, 5, 3)));
            for (const Index vectors : {1, 2, 3, 4, 7, 11})
                for (const bool single : {false, true})
                    for (const auto& system : {band, changed}) {
                        engine().update(system);
                        QCOMPARE_LT(errorOf(*system,
                                            {.singlePrecision = single, .format = ProductFormat::windows},
                                            vectors),
                                    single ? 1e-5 : 1e-14);
                    }
        }
    }

    void aStrayRowCostsWindowsOnlyItsOwnSize() {
        const auto band = gallery("thin,local,500000");
        const auto strayed = shared(edited(*band, Edit::ofCell(Verb::set, 499'999, 0, 1)));
        const auto changed = shared(edited(*strayed, Edit::ofCell(Verb::set, 7, 0, 5)));
        for (const auto& system : {strayed, changed}) {
            engine().update(system);
            QCOMPARE_LT(errorOf(*system, {.transpose = true, .format = ProductFormat::windows}, 2), 1e-14);
        }
    }

    static void windowsAreTimedOnlyForLongRowsAlongABandOnAGpu() {
        const auto timed = [](Index rowLength, double scattered, Index lanes) {
            const Survey survey{
                .longestRow = rowLength, .usualLongestRow = rowLength, .scattered = scattered};
            return shortlist(survey, 10'000'000, 3, lanes).back().front() == ProductFormat::windows;
        };
        QVERIFY(timed(50, 0, 32));
        QVERIFY(!timed(5, 0, 32) && !timed(50, 0.5, 32) && !timed(50, 0, 1));
    }

    static void panelsAreTimedBesideAStencilThatHasALongRow() {
        const auto lists = [](Index longestRow) {
            return shortlist({.longestRow = longestRow, .usualLongestRow = 5, .repeatedPatterns = 1}, 500'000,
                             1, 32);
        };
        QVERIFY(lists(5).back().front() == ProductFormat::stencil);
        QVERIFY(lists(200).back().front() == ProductFormat::panels);
    }

    void packingDropsTheBytesThatCanGo() {
        const auto bytesPerEntry = [&](ProductFormat format, const char* name) {
            const auto system = gallery(name);
            return static_cast<double>(timingIn(format, system).bytes - 16 * system->shape().rows) /
                   system->entries();
        };
        QCOMPARE_LT(bytesPerEntry(ProductFormat::stencil, "poisson3d,20"), 0.4);
        QCOMPARE_LT(bytesPerEntry(ProductFormat::stencil, "jump3d,20"), 5.2);
        QCOMPARE_LT(bytesPerEntry(ProductFormat::sliced, "cloud3d,8000"), 11.0);
        QCOMPARE_LT(bytesPerEntry(ProductFormat::panels, "web,8000"), 4.1);
        QCOMPARE_LT(bytesPerEntry(ProductFormat::windows, "web,250"), 3.2);
    }

    void aFormatThatCannotHoldTheMatrixSaysWhy() {
        VERIFY_CONTAINS(refusalOf([&] { timingIn(ProductFormat::stencil, gallery("cloud3d,5000")); }),
                        "the format stencil cannot hold this matrix: too few rows share their pattern");
        VERIFY_CONTAINS(refusalOf([&] { timingIn(ProductFormat::sliced, scatteredMatrix()); }), "too long");
        VERIFY_CONTAINS(refusalOf([&] { timingIn(ProductFormat::windows, scatteredMatrix()); }),
                        "the gaps would take");
        VERIFY_CONTAINS(
            refusalOf([&] { timingIn(ProductFormat::panels, systemOf(randomMatrix({4, 4}, 1, true, 1))); }),
            "real values only");
    }

    void productsStayExactThroughRandomEditsAndUndos() {
        std::mt19937 random(2027);
        const auto below = [&](Index bound) { return static_cast<Index>(random() % bound); };
        for (const char* name : {"poisson2d,20", "jump3d,8", "box3d,6", "web,400"})
            for (const ProductFormat format : pinned) {
                if (format == ProductFormat::stencil && name[0] == 'w')
                    continue;
                std::vector history{gallery(name)};
                const Index n = history[0]->shape().rows;
                for (int step = 0; step < 30; ++step) {
                    engine().update(history.back());
                    QCOMPARE_LT(errorOf(*history.back(), {.format = format}), 1e-14);
                    const Index i = below(n);
                    const double operand = std::array{1e20, 1.0, 0.0, -2.5}[below(4)];
                    const std::array edits{
                        Edit::ofCell(Verb::set, i, below(n), operand), Edit::ofCell(Verb::set, i, i, operand),
                        Edit{Verb::scale, {{i, std::min(n, i + 1 + below(90))}, {0, n}}, 1.5},
                        Edit{Verb::remove, {{i, i + 1}, {below(n), n}}}};
                    if (history.size() > 1 && below(3) == 0)
                        history.pop_back();
                    else
                        history.push_back(shared(edited(*history.back(), edits[below(4)])));
                }
            }
    }

    void manyRareRowsNeitherCrowdOutTheUsualStencilNorChangeTheBits() {
        AnyMatrix matrix = gallery("poisson2d,200")->matrix();
        for (Index i = 0; i < 3000; ++i)
            applyEdit(matrix, Edit::ofCell(Verb::add, i, i, uniformAt(0, i)));
        const Dense x = fromEigen(randomMatrix({40'000, 1}, 1, false, 1));
        engine().update(shared(matrix));
        const Product first = engine().multiply(x, {.format = ProductFormat::stencil});
        engine().multiply(x, {.format = ProductFormat::csr});
        QVERIFY(engine().multiply(x, {.format = ProductFormat::stencil}).y.values == first.y.values);
    }

    void anEditThatOutgrowsAPinnedFormatIsStillSolved() {
        const auto system = gallery("poisson2d,10");
        const SolveOptions options{.format = ProductFormat::stencil, .maxIterations = std::nullopt};
        solve(system, options);
        const Report report =
            solve(shared(edited(*system, Edit::ofCell(Verb::set, 1, 1, Complex(4, 1)))), options);
        QCOMPARE(statusOf(report), "solved");
        VERIFY_CONTAINS(report.notes.at(0).c_str(), "can no longer hold");
    }

    void anEditReachesTheStoredTransposeAtItsOwnSize() {
        const auto system = gallery("thin,random,3000");
        engine().update(system);
        errorOf(*system, {.transpose = true});
        const Index column = std::get<Matrix<double>>(system->matrix()).row(9).columns[1];
        const auto changed = shared(edited(*system, Edit::ofCell(Verb::set, 9, column, 7)));
        QCOMPARE(engine().update(changed).bytes, 16U);
        QCOMPARE_LT(errorOf(*changed, {.transpose = true}), 1e-14);
    }

    void aSmallEditKeepsThePackedCopy() {
        const auto system = gallery("poisson3d,12");
        const std::size_t bytes = timingIn(ProductFormat::stencil, system).bytes;
        QCOMPARE(engine().update(shared(edited(*system, Edit::ofCell(Verb::set, 50, 51, 7)))).bytes, 8U);
        QCOMPARE(engine().timeProduct().bytes, bytes);
    }

    void solvesRepeatToTheBitInEveryFormatAndFollowEdits() {
        const auto system = gallery("jump3d,9");
        const auto changed = shared(edited(edited(*system, Edit::ofCell(Verb::set, 300, 300, 1e4)),
                                           Edit::ofCell(Verb::set, 5, 600, 0)));
        const DenseVector expected = denseSolution(toEigen(*changed), DenseVector::Ones(729));
        for (const ProductFormat format : pinned) {
            SolveOptions options;
            options.format = format;
            options.rtol = 1e-11;
            std::array<DenseVector, 2> runs;
            for (DenseVector& run : runs) {
                QCOMPARE(solve(gallery("jump3d,9"), options).format, format);
                run = x();
            }
            QVERIFY(runs[0] == runs[1]);
            solve(system, options);
            QCOMPARE(statusOf(solve(changed, options)), "solved");
            QCOMPARE_LT(relativeError(x(), expected), 1e-7);
        }
    }

    void packingGivesWayWhenMemoryIsShort() {
        const auto system = gallery("cloud3d,3000");
        solve(system, {.format = ProductFormat::csr, .maxIterations = 0});
        const auto small = newEngine(engine().device().bytesInUse() + 100'000);
        small->update(system);
        SolveObserver nobody;
        QCOMPARE(statusOf(small->solve({}, nobody)), "solved");
    }

    void theLabChecksEveryKernelAndDeclinesWithTheSize() {
        engine().update(gallery("web,40000"));
        const Comparison found = engine().compareKernels([](const std::string&, double) {});
        for (const KernelResult& kernel : found.kernels)
            if (kernel.name == "padded ELL" || kernel.name == "dense")
                VERIFY_CONTAINS(kernel.declined.c_str(),
                                kernel.name == "dense" ? "would take 13 GB" : "places for each entry");
            else if (kernel.format != ProductFormat::stencil && kernel.format != ProductFormat::windows &&
                     !kernel.name.starts_with("cuSPARSE "))
                QVERIFY2(kernel.declined.empty() && kernel.seconds > 0,
                         (kernel.name + kernel.declined).c_str());
        QCOMPARE(found.updates.size(), 5U);
    }

    void noKernelOfTheLabIsWrongOnOddShapes() {
        for (const auto& system :
             {systemOf(randomMatrix({1, 1}, 1, false, 2)), systemOf(randomMatrix({131, 67}, 0.03, false, 3)),
              systemOf(randomMatrix({35, 35}, 0.3, true, 3)), systemOf(DenseMatrix::Zero(3, 4))}) {
            engine().update(system);
            const Comparison found = engine().compareKernels([](const std::string&, double) {});
            QCOMPARE_GE(found.kernels.size(), 7U);
            for (const KernelResult& kernel : found.kernels)
                QVERIFY2(kernel.declined.empty() || system->complex() || system->entries() == 0,
                         (kernel.name + kernel.declined).c_str());
            QVERIFY(kernelsAsCsv(found).find("wrong") == std::string::npos);
        }
    }
};

const bool added = addSuite<FormatTest>("FormatTest");

} // namespace
} // namespace nonzero::test

#include "format_test.moc"
