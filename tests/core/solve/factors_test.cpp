#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"
#include "core/solve/allocation_guard.hpp"
#include "core/solve/direct.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

#include <SuiteSparse_config.h>

namespace nonzero::test {
namespace {

/// While it lives, SuiteSparse's blocks are counted, and a stop is requested after so many allocations.
class Countdown {
public:
    explicit Countdown(int allocations) {
        left = allocations;
        held = 0;
        stop = {};
        guardAllocations(stop.get_token());
        guardedMalloc = SuiteSparse_config_malloc_func_get();
        guardedCalloc = SuiteSparse_config_calloc_func_get();
        SuiteSparse_config_malloc_func_set([](std::size_t bytes) { return counted(guardedMalloc(bytes)); });
        SuiteSparse_config_calloc_func_set(
            [](std::size_t count, std::size_t size) { return counted(guardedCalloc(count, size)); });
        SuiteSparse_config_free_func_set([](void* block) {
            --held;
            std::free(block);
        });
    }
    Countdown(const Countdown&) = delete;
    Countdown& operator=(const Countdown&) = delete;
    ~Countdown() {
        SuiteSparse_config_malloc_func_set(guardedMalloc);
        SuiteSparse_config_calloc_func_set(guardedCalloc);
        SuiteSparse_config_free_func_set(std::free);
        guardAllocations({});
    }

    static inline thread_local int left = 0;
    static inline thread_local int held = 0;

private:
    static void* counted(void* block) {
        held += block != nullptr ? 1 : 0;
        if (--left == 0)
            stop.request_stop();
        return block;
    }

    static inline thread_local std::stop_source stop{std::nostopstate};
    static inline void* (*guardedMalloc)(std::size_t) = nullptr;
    static inline void* (*guardedCalloc)(std::size_t, std::size_t) = nullptr;
};

class FactorsTest : public QObject {
    Q_OBJECT

private slots:
    static void abandoningAtAnyAllocationFreesAll_data() {
        QTest::addColumn<int>("kind");
        QTest::addColumn<QString>("source");
        for (const auto& [kind, source] : {std::pair(0, "poisson2d,6"),
                                           {0, "poisson3d,9"},
                                           {1, "convection2d,5"},
                                           {1, "saddle2d,3"},
                                           {1, "helmholtz2d,5,9"},
                                           {1, "arrow,200"},
                                           {0, "poisson3d,30"},
                                           {1, "poisson3d,30"},
                                           {2, "convection2d,5"},
                                           {2, "helmholtz2d,5,9"}})
            QTest::addRow("%s of %s", factorisers()[kind].title, source) << kind << QString(source);
    }
    static void abandoningAtAnyAllocationFreesAll() {
        QFETCH(const int, kind);
        QFETCH(const QString, source);
        const auto factorise = factorisers()[kind].factorise;
        const SnapshotPointer system = gallery(qPrintable(source));
        const Snapshot singular = applyStep(*system, std::array{parseEdit("scale 3 1:9 0")});
        QStringList leaks;
        const bool large = system->shape().rows > 10'000; // so that METIS orders it
        bool stopped = true;
        for (int allowed = 1; stopped && (!large || allowed < 300); allowed += large ? 3 * allowed : 1) {
            const Countdown countdown(allowed);
            try {
                factorise(singular, factorise(*system, nullptr));
                QCOMPARE_GT(allowed, large ? 300 : 5);
            } catch (const FactorsTooLarge&) {
                QCOMPARE_LE(Countdown::left, 0);
            }
            stopped = Countdown::left <= 0;
            if (Countdown::held != 0)
                leaks << QString("%1 after %2").arg(Countdown::held).arg(allowed);
        }
        QCOMPARE(leaks.join(", "), "");
    }
};

const bool added = addSuite<FactorsTest>("FactorsTest");

} // namespace
} // namespace nonzero::test

#include "factors_test.moc"
