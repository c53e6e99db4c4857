#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"
#include "core/io/open.hpp"
#include "core/io/save.hpp"
#include "tests/support/backend_suite.hpp"
#include "tests/support/files.hpp"

#include <format>
#include <random>

namespace nonzero::test {
namespace {

SnapshotPointer formulaOf(const std::string& text) {
    return shared(openSystem(std::string(formulaPrefix) + text).snapshot);
}

constexpr const char* band =
    "rows = 30\ncolumns = 200\nwidth = 2\nShift = 0\nper_column = 5\n"
    "row = mod(floor(j / 7) + k - Shift, rows)\nvalue = exp(-((k - 2) / width)^2) * cos(0.01 * j) + i\n";

DenseMatrix bandOf(double width, Index shift) {
    DenseMatrix a = DenseMatrix::Zero(30, 200);
    for (Index j = 0; j < 200; ++j)
        for (Index k = 0; k < 5; ++k) {
            const Index i = (j / 7 + k - shift + 30) % 30;
            a(i, j) = std::exp(-std::pow((k - 2) / width, 2)) * std::cos(0.01 * j) + i;
        }
    return a;
}

std::string randomExpression(std::mt19937& random, int depth,
                             const std::string& variables) { // NOLINT(misc-no-recursion)
    constexpr std::array forms{"({0} + {1})",        "({0} - {1})",    "{0} * {1}",
                               "sin({0})",           "tanh({0})^2",    "-{0}",
                               "max({0}, {1})",      "sqrt(abs({0}))", "{0} / (2 + cos({1}))",
                               "(k > 1 ? {0} : {1})"};
    if (depth == 0)
        return random() % 4 == 0 ? "0.37" : std::string(1, variables[random() % variables.size()]);
    const std::string a = "(" + randomExpression(random, depth - 1, variables) + ")";
    const std::string b = "(" + randomExpression(random, depth - 1, variables) + ")";
    return std::vformat(forms[random() % forms.size()], std::make_format_args(a, b));
}

class FormulaTest : public BackendSuite {
    Q_OBJECT

    DenseMatrix product(const DenseMatrix& x, bool transpose = false) {
        return toEigen(engine().multiply(fromEigen(x), {.transpose = transpose}).y);
    }

private slots:
    void productsAndEntriesAreThoseOfTheFormula() {
        auto system = formulaOf(band);
        const DenseMatrix x = randomMatrix({200, 2}, 1, false, 1);
        const DenseMatrix y = randomMatrix({30, 1}, 1, false, 2);
        engine().update(system);
        for (const auto& [line, a] :
             {std::pair("parameter width 0.7", bandOf(0.7, 0)), {"parameter Shift 4", bandOf(0.7, 4)}}) {
            system = shared(applyStep(*system, std::array{parseEdit(line)}));
            QCOMPARE(engine().update(system).route, Route::parameters);
            QCOMPARE_LT(relativeError(product(x), a * x), 1e-14);
            QCOMPARE_LT(relativeError(product(y, true), a.transpose() * y), 1e-14);
            QCOMPARE(system->entry(1, 14).value_or(0).re, a(1, 14).real());
        }
        QCOMPARE(engine().update(shared(edited(*system, Edit::ofParameter("width", 3)))).bytes,
                 2 * sizeof(double));
        const Snapshot stored =
            applyStep(*system, std::array{parseEdit("store"), parseEdit("scale 1:30 1:200 2")});
        QVERIFY(!stored.formula());
        QCOMPARE_LT(relativeError(toEigen(stored), 2 * bandOf(0.7, 4)), 1e-15);
    }

    void theTransposeIsTheAdjointForRandomFormulasAndProductsRepeat() {
        std::mt19937 random(9); // NOLINT(bugprone-random-generator-seed)
        for (int round = 0; round < 12; ++round) {
            const bool byRows = round % 2 == 1;
            const Index rows = 1 + static_cast<Index>(random() % 300);
            const Index columns = 1 + static_cast<Index>(random() % 300);
            const auto each = 1 + random() % 40;
            const std::string place = randomExpression(random, 2, byRows ? "ik" : "jk");
            const std::string text = std::format(
                "rows = {}\ncolumns = {}\nper_{} = {}\n{} = mod(floor(7 * ({})), {})\nw = 1.5\nvalue = {}",
                rows, columns, byRows ? "row" : "column", each, byRows ? "column" : "row", place,
                byRows ? columns : rows, randomExpression(random, 3, "ijkw"));
            const auto system = formulaOf(text);
            engine().update(system);
            const DenseMatrix x = randomMatrix({columns, 1}, 1, false, round);
            const DenseMatrix y = randomMatrix({rows, 1}, 1, false, round + 50);
            const DenseMatrix ax = product(x);
            const DenseMatrix aty = product(y, true);
            QVERIFY2(std::abs((ax.transpose() * y - x.transpose() * aty)(0)) <=
                         1e-12 * (ax.norm() * y.norm() + x.norm() * aty.norm()),
                     text.c_str());
            QVERIFY2((ax - toEigen(*system) * x).norm() <= 1e-10 * ax.norm(), text.c_str());
            QCOMPARE(product(x), ax);
            QCOMPARE(product(y, true), aty);
        }
    }

    void everyOperationMeansTheSameOnEachDevice() {
        const std::vector<std::pair<const char*, double>> cases{{"t <= 0.5", 1},
                                                                {"t >= 0.6", 0},
                                                                {"t != 0.5", 0},
                                                                {"t == 0.5", 1},
                                                                {"t < 0.5", 0},
                                                                {"t > 0.4", 1},
                                                                {"-t^2", -0.25},
                                                                {"+t - 2 / 4 * 3", -1},
                                                                {"4^t", 2},
                                                                {"t && 0", 0},
                                                                {"0 || t", 1},
                                                                {"t^3", 0.125},
                                                                {"t > 1 ? 5 : t > 0 ? 6 : 7", 6},
                                                                {"mod(-2 * t, 7)", 6},
                                                                {"min(t, 0.2)", 0.2},
                                                                {"max(t, 0.2)", 0.5},
                                                                {"4 * atan2(t, t) / pi", 1},
                                                                {"hypot(6 * t, 4)", 5},
                                                                {"floor(-t)", -1},
                                                                {"ceil(t)", 1},
                                                                {"round(5 * t)", 3},
                                                                {"abs(-t)", 0.5},
                                                                {"sign(-t)", -1},
                                                                {"sqrt(8 * t)", 2},
                                                                {"log(exp(t))", 0.5},
                                                                {"ln(exp(t))", 0.5},
                                                                {"log2(t)", -1},
                                                                {"log10(200 * t)", 2},
                                                                {"sin(pi * t)", 1},
                                                                {"cos(2 * pi * t)", -1},
                                                                {"tan(pi * t / 2)", 1},
                                                                {"6 * asin(t) / pi", 1},
                                                                {"3 * acos(t) / pi", 1},
                                                                {"4 * atan(2 * t) / pi", 1},
                                                                {"log(cosh(t) + sinh(t))", 0.5},
                                                                {"tanh(t) * cosh(t) / sinh(t)", 1},
                                                                {"erf(t)", 0.5204998778130465}};
        std::string text = std::format(
            "rows = {0}\ncolumns = 1\nper_row = 1\ncolumn = 0\nt = 0.5\nv{0} = 0 * t\nvalue = v0\n",
            cases.size());
        for (std::size_t n = 0; n < cases.size(); ++n)
            text += std::format("v{0} = i == {0} ? ({1}) : v{2}\n", n, cases[n].first, n + 1);
        engine().update(formulaOf(text));
        const DenseMatrix found = product(DenseMatrix::Ones(1, 1));
        for (Index n = 0; n < found.rows(); ++n)
            QVERIFY2(std::abs(found(n) - cases[n].second) < 1e-14, cases[n].first);
    }

    void lsmrAndTheSquareMethodsSolveWithIt() {
        const Report report = solve(formulaOf(band));
        QCOMPARE(report.method, Method::lsmr);
        QVERIFY(report.succeeded());
        QCOMPARE_LT(relativeError(x(), denseSolution(bandOf(2, 0), DenseVector::Ones(30))), 1e-4);
        const auto square =
            formulaOf("rows = 50\ncolumns = 50\nper_row = 3\ncolumn = mod(i + k - 1, 50)\nd = 3\n"
                      "value = k == 1 ? d : -1\nsolution = j");
        for (const Method method : {Method::automatic, Method::minres, Method::bicgstab, Method::gmres}) {
            engine().forgetSolution();
            QCOMPARE(statusOf(solve(square, {.method = method})), "solved");
            QCOMPARE_LT(relativeError(x(), DenseVector::LinSpaced(50, 0, 49)), 1e-7);
        }
        const auto stiffer = shared(edited(*square, Edit::ofParameter("d", 5)));
        QCOMPARE(statusOf(solve(stiffer, {.method = Method::gmres})), "solved");
        QCOMPARE_LT(relativeError(toEigen(*stiffer) * x(), toEigen(square->rightHandSide().values)), 1e-8);
        QCOMPARE(engine().residency().holding, Holding::computed);
    }

    void theLabComparesItWithAtomicsAndTheStoredMatrix() {
        engine().update(formulaOf(band));
        const Comparison found = engine().compareKernels([](const std::string&, double) {});
        for (const char* name : {"formula with atomicAdd", "formula, gathered", "COO with atomics"}) {
            const KernelResult* const kernel = findNamed(found.kernels, name);
            QVERIFY2(kernel != nullptr && kernel->declined.empty() && kernel->seconds > 0, name);
        }
    }

    static void mistakesNameTheLineAndTheCause() {
        const std::string head = "rows = 4\ncolumns = 9\nper_column = 2\n";
        for (const auto& [rest, cause] : std::initializer_list<std::pair<std::string, const char*>>{
                 {"row = j + k\nvalue = 1", ":4: in column j = 3, for k = 1, the row is 4, outside 0 to 3"},
                 {"row = j / 4\nvalue = 1", "column j = 1, for k = 0, the row is 0.25, not a whole"},
                 {"row = k\nvalue = 1 / (j - 7)", ":5: in column j = 7, for k = 0, the value is infinite"},
                 {"row = k\nvalue = max(0, sqrt(2 - j))",
                  "column j = 3, for k = 0, the value is not a number"},
                 {"row = 0\nvalue = 1e308", "in column j = 0, the terms in row i = 0 overflow"},
                 {"row = i\nvalue = 1", "row cannot depend on i"},
                 {"row = k\nvalue = widht", "\"widht\" is not defined"},
                 {"row = k\nvalue = system(1)", "\"system\" is none of the functions"},
                 {"row = k\nvalue = 1; } __global__", ":5: "},
                 {"row = k\nvalue = a\na = b\nb = a + j", "defined by itself"},
                 {"row = k\nvalue = 0,5", "decimal mark"},
                 {"row = k\nvalue = (j = 2)", "write =="},
                 {"row = k\nvalue = (1", "parenthes"},
                 {"row = k\nrow = 0\nvalue = 1", "defined twice"},
                 {"row = k", "\"value = ...\" is missing"}})
            // NOLINTNEXTLINE(modernize-type-traits)
            VERIFY_CONTAINS(refusalOf([&] { formulaOf(head + rest); }), cause);
        VERIFY_CONTAINS(
            refusalOf([] { formulaOf("rows = 1\ncolumns = 2e9\nper_column = 9\nrow = 0\nvalue = 1"); }),
            "past the limit");
        const auto system = formulaOf(band);
        VERIFY_CONTAINS(refusalOf([&] { edited(*system, Edit::ofParameter("width", 0)); }), "not a number");
        VERIFY_CONTAINS(refusalOf([&] { edited(*system, Edit::ofParameter("depth", 0)); }),
                        "only width, Shift");
        VERIFY_CONTAINS(refusalOf([&] { edited(*system, Edit::ofCell(Verb::set, 0, 0, 1)); }), "store");
    }

    static void aSavedFormulaKeepsItsCommentsAndItsNewParameters() {
        const Scratch scratch;
        const std::string path = scratch.write("band.txt", QByteArray("\xEF\xBB\xBF# a band\r\n") + band);
        saveMatrix(edited(openSystem(path).snapshot, Edit::ofParameter("width", 0.25)),
                   scratch.path("b.formula"));
        QCOMPARE(contentsOf(scratch.path("b.formula")),
                 ("# a band\r\n" + QByteArray(band)).replace("width = 2", "width = 0.25"));
    }
};

const bool added = addSuite<FormulaTest>("FormulaTest");

} // namespace
} // namespace nonzero::test

#include "formula_test.moc"
