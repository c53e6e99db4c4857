#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"
#include "core/solve/direct.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

#include <SuiteSparse_config.h>

namespace nonzero::test {
namespace {

/// While it lives, SuiteSparse gets so many allocations and no more.
class Ration {
public:
    explicit Ration(int allocations) {
        left = allocations;
        held = 0;
        SuiteSparse_config_malloc_func_set(
            [](std::size_t bytes) { return grants() ? std::malloc(bytes) : nullptr; });
        SuiteSparse_config_calloc_func_set([](std::size_t count, std::size_t size) {
            return grants() ? std::calloc(count, size) : nullptr;
        });
        SuiteSparse_config_realloc_func_set(
            [](void* old, std::size_t bytes) { return left-- > 0 ? std::realloc(old, bytes) : nullptr; });
        SuiteSparse_config_free_func_set([](void* block) {
            --held;
            std::free(block);
        });
    }
    Ration(const Ration&) = delete;
    Ration& operator=(const Ration&) = delete;
    ~Ration() {
        SuiteSparse_config_malloc_func_set(malloc_);
        SuiteSparse_config_calloc_func_set(calloc_);
        SuiteSparse_config_realloc_func_set(realloc_);
        SuiteSparse_config_free_func_set(free_);
    }

    static inline int left = 0; ///< below 0 once one has been refused
    static inline int held = 0;

private:
    static bool grants() {
        held += left > 0 ? 1 : 0;
        return left-- > 0;
    }

    void* (*malloc_)(std::size_t) = SuiteSparse_config_malloc_func_get();
    void* (*calloc_)(std::size_t, std::size_t) = SuiteSparse_config_calloc_func_get();
    void* (*realloc_)(void*, std::size_t) = SuiteSparse_config_realloc_func_get();
    void (*free_)(void*) = SuiteSparse_config_free_func_get();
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
                                           {2, "convection2d,5"},
                                           {2, "helmholtz2d,5,9"}})
            QTest::addRow("%s of %s", factorisers()[kind].title, source) << kind << QString(source);
    }
    /// That is how a factorisation is cancelled.
    static void abandoningAtAnyAllocationFreesAll() {
        QFETCH(const int, kind);
        QFETCH(const QString, source);
        const auto factorise = factorisers()[kind].factorise;
        const SnapshotPointer system = gallery(qPrintable(source));
        const Snapshot singular = applyStep(*system, std::array{parseEdit("scale 3 1:9 0")});
        QStringList leaks;
        for (int allowed = 0; allowed == 0 || Ration::left < 0; ++allowed) {
            const Ration ration(allowed);
            try {
                factorise(singular, factorise(*system, nullptr));
                QCOMPARE_GT(allowed, 5);
            } catch (const FactorsTooLarge&) {
                QCOMPARE_LT(Ration::left, 0);
            }
            if (Ration::held != 0)
                leaks << QString("%1 after %2").arg(Ration::held).arg(allowed);
        }
        QCOMPARE(leaks.join(", "), "");
    }
};

const bool added = addSuite<FactorsTest>("FactorsTest");

} // namespace
} // namespace nonzero::test

#include "factors_test.moc"
