#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"
#include "core/io/open.hpp"
#include "core/matrix/builder.hpp"
#include "tests/support/backend_suite.hpp"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <random>
#include <set>

namespace nonzero::test {
namespace {

Range anyRange(Index size) {
    const Index longest = *rc::gen::element(1, 3, 40, size);
    const Index begin = *rc::gen::element(0, *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, size)));
    return {begin,
            std::min(size, begin + *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(1, longest + 1)))};
}

Edit anyEdit(Shape shape) {
    const Verb verb = *rc::gen::element(Verb::set, Verb::add, Verb::scale, Verb::scaleDiagonal, Verb::remove);
    const Complex operand = *rc::gen::weightedElement<Complex>(
        {{9, 1.1}, {9, -0.3}, {4, 1e20}, {4, 0.0}, {4, -0.0}, {4, 1.0}, {1, Complex(2, 1)}});
    const Block block{anyRange(shape.rows), anyRange(shape.columns)};
    return *rc::gen::element(true, false, false)
               ? Edit::ofCell(verb, block.rows.end - 1, block.columns.end - 1, operand)
               : Edit{verb, block, operand};
}

Snapshot patternOf(const Snapshot& system) {
    Triplets<double> cells;
    forEachEntry(system, [&](Index i, Index j, Complex) {
        cells.rows.push_back(i);
        cells.columns.push_back(j);
    });
    return Snapshot(buildMatrix<double>(system.shape(), {cells}));
}

class UpdateTest : public BackendSuite {
    Q_OBJECT

    /// Sends an edit of what the device holds, and returns its route and its bytes.
    QString send(const SnapshotPointer& system, const Edit& edit) {
        engine().update(system);
        const auto after = shared(edited(*system, edit));
        const Transfer transfer = engine().update(after);
        if (!identical(engine().readBack(), after->matrix()))
            return "the copies differ";
        return QString("%1 %2").arg(rowOf(routes, transfer.route).name).arg(transfer.bytes);
    }

private slots:
    void eachEditTakesItsCheapestRoute() {
        const auto full = systemOf(randomMatrix({300, 300}, 1, false, 1));
        QCOMPARE(send(full, Edit::ofCell(Verb::set, 7, 9, 2)), "contiguous 8");
        QCOMPARE(send(full, {Verb::scale, {{10, 20}, {0, 300}}, 2}), "contiguous 24000");
        QCOMPARE(send(full, {Verb::scale, {{0, 300}, {5, 155}}, 2}), "strided 360000");
        QCOMPARE(send(full, {Verb::scaleDiagonal, {{0, 100}, {0, 100}}, 2}), "scatter 1200");
        QCOMPARE(send(full, {Verb::scale, {{0, 300}, {1, 300}}, 2}), "whole 720000");
        QCOMPARE(send(full, {Verb::scale, {{0, 300}, {0, 300}}, 1}), "nothing 0");
        QCOMPARE(send(gallery("poisson2d,50"), Edit::ofCell(Verb::set, 2000, 3, 2)), "contiguous 20");
    }

    void largeEditsArriveWhole() {
        const auto large = gallery("poisson3d,80");
        QCOMPARE(send(large, {Verb::scaleDiagonal, {{0, 512'000}, {0, 512'000}}, 2}), "scatter 6144000");
        QCOMPARE(send(large, {Verb::scale, {{0, 512'000}, {0, 512'000}}, 2}), "whole 28364800");
    }

    /// A is the identity, so x shows the b that the device holds.
    void theDeviceFollowsBThroughEditsUndosAndRedos() {
        constexpr Index n = 60 * 60;
        const Snapshot identity =
            applyStep(*gallery("poisson2d,60"), std::array{parseEdit("scale-couplings 1:3600 1:3600 0"),
                                                           parseEdit("formula 1:3600 1:3600 i == j")});
        std::vector<std::pair<SnapshotPointer, DenseVector>> states{{shared(identity), DenseVector::Ones(n)}};
        std::mt19937 random(5);
        for (int round = 1; round <= 60; ++round) {
            auto [system, b] = states[random() % states.size()];
            const auto first = static_cast<Index>(random() % n);
            const Index count = std::min(n - first, round % 3 == 0 ? 1500 : 1);
            const std::complex<double> value(round, round % 20 == 0 ? 1 : 0);
            if (round % 7 == 0) {
                system = shared(withRightHandSide(*system, "random"));
                b = toEigen(system->rightHandSide().values);
            } else if (round % 4 != 1) {
                system = shared(edited(
                    *system, {Verb::setB, {{first, first + count}, {0, 1}}, {value.real(), value.imag()}}));
                b.segment(first, count).setConstant(value);
            }
            states.emplace_back(system, b);
            engine().forgetSolution();
            QCOMPARE(statusOf(solve(system)), "solved");
            QCOMPARE_LT(relativeError(toEigen(engine().solution()), b), 1e-12);
        }
    }

    void theDeviceEqualsTheDocumentAfterAnyEditsUndosAndRedos() {
        const std::vector starts{gallery("poisson2d,33"), shared(patternOf(*gallery("poisson3d,9"))),
                                 systemOf(randomMatrix({40, 200}, 1, false, 2)),
                                 systemOf(randomMatrix({70, 45}, 0.1, true, 3)),
                                 systemOf(DenseMatrix::Zero(5, 5))};
        std::set<Route> taken;
        const auto property = [&] {
            std::vector history{*rc::gen::elementOf(starts)};
            std::size_t present = 0;
            for (int step = 0; step < 12; ++step) {
                const int move = *rc::gen::element(0, 0, 0, -1, -2, 1);
                if (move == 0) {
                    const Edit edit = anyEdit(history[0]->shape());
                    RC_LOG() << formatEdit(edit) << '\n';
                    history.resize(present + 1);
                    history.push_back(shared(edited(*history[present++], edit)));
                } else {
                    RC_LOG() << "move " << move << '\n';
                    present = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(present) + move, 0,
                                                         std::ssize(history) - 1);
                }
                if (*rc::gen::element(true, true, false)) { // or else it merges with the next
                    taken.insert(engine().update(history[present]).route);
                    RC_ASSERT(identical(engine().readBack(), history[present]->matrix()));
                }
            }
        };
        rc::detail::TestParams parameters;
        parameters.seed = 2027;
        parameters.maxSuccess = 80;
        rc::detail::TestListenerAdapter silent;
        const auto result =
            rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters, silent,
                                      std::unordered_map<std::string, rc::detail::Reproduce>());
        std::ostringstream story;
        rc::detail::printResultMessage(result, story);
        QVERIFY2(result.is<rc::detail::SuccessResult>(), story.str().c_str());
        QCOMPARE(taken.size(), routes.size() - 1); // all but that of parameters
    }

    static void lackOfMemoryIsAnErrorAfterWhichSmallerSystemsWork() {
        const auto small = newEngine(400'000);
        small->update(gallery("poisson2d,100"));
        SolveObserver nobody;
        QVERIFY_THROWS_EXCEPTION(OutOfDeviceMemory, small->solve({}, nobody));
        small->update(gallery("poisson2d,10"));
        QCOMPARE(statusOf(small->solve({}, nobody)), "solved");
    }
};

const bool added = addSuite<UpdateTest>("UpdateTest");

} // namespace
} // namespace nonzero::test

#include "update_test.moc"
