#include "core/analysis/ordering.hpp"

#include "core/analysis/structure.hpp"
#include "core/base/memory.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/comparing.hpp"

#include <amd.h>
#include <btf.h>
#include <metis.h>

#include <numeric>

namespace nonzero {
namespace {

struct Graph {
    std::vector<Index> offsets{0};
    std::vector<Index> links;

    [[nodiscard]] Index size() const { return static_cast<Index>(offsets.size()) - 1; }
    [[nodiscard]] std::span<const Index> around(Index node) const {
        return std::span(links).subspan(offsets[node], offsets[node + 1] - offsets[node]);
    }
};

/// The pattern of Aᵀ, or that of A + Aᵀ without its diagonal.
Graph graphOf(const Snapshot& system, bool undirected, Progress& progress) {
    constexpr std::size_t bytesPerEntry = 64; // with what the libraries take
    requireMemory(system.entries() * bytesPerEntry, "this ordering");
    return system.visit([&]<class S>(const Matrix<S>& a) {
        const Matrix<S> adjoint = adjointOf(a);
        Graph graph;
        for (Index i = 0; i < a.shape().rows; ++i) {
            progress.report("Ordering", 0.5 * i / a.shape().rows);
            forColumnsOfEither(adjoint.row(i), undirected ? a.row(i) : Row<S>{},
                               [&](Index j, const auto&, const auto&) {
                                   if (j != i || !undirected)
                                       graph.links.push_back(j);
                               });
            graph.offsets.push_back(checkedCount(std::ssize(graph.links), "links"));
        }
        graph.links.reserve(1); // the libraries refuse null
        return graph;
    });
}

/// Cuthill and McKee (1969), reversed, from roots that two sweeps push to the rim as George and Liu (1979)
/// do.
std::vector<Index> reverseCuthillMcKee(const Graph& graph, const Progress& progress) {
    std::vector<Index> order;
    std::vector<Index> depths(graph.size(), -1);
    const auto degree = [&](Index node) { return graph.around(node).size(); };
    const auto sweep = [&](Index root) {
        depths[root] = 0;
        order.push_back(root);
        for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
            progress.check();
            const auto before = std::ssize(order);
            for (const Index neighbour : graph.around(order[next]))
                if (depths[neighbour] < 0) {
                    depths[neighbour] = depths[order[next]] + 1;
                    order.push_back(neighbour);
                }
            std::ranges::sort(order.begin() + before, order.end(), {},
                              [&](Index node) { return std::pair(degree(node), node); });
        }
    };
    for (Index start = 0; start < graph.size(); ++start) {
        if (depths[start] >= 0)
            continue;
        const std::size_t first = order.size();
        sweep(start);
        for (int round = 0; round < 2; ++round) {
            const auto part = std::span(order).subspan(first);
            const Index root = std::ranges::min(
                part, {}, [&](Index node) { return std::pair(-depths[node], degree(node)); });
            for (const Index node : part)
                depths[node] = -1;
            order.resize(first);
            sweep(root);
        }
    }
    std::ranges::reverse(order);
    return order;
}

std::vector<Index> symmetricOrder(Graph graph, Order order, const Progress& progress) {
    if (order == Order::rcm || graph.links.empty())
        return reverseCuthillMcKee(graph, progress);
    Index n = graph.size();
    std::vector<Index> indices(n);
    std::vector<Index> places(n);
    const bool done = order == Order::amd
                          ? amd_order(n, graph.offsets.data(), graph.links.data(), indices.data(), nullptr,
                                      nullptr) == AMD_OK
                          : METIS_NodeND(&n, graph.offsets.data(), graph.links.data(), nullptr, nullptr,
                                         indices.data(), places.data()) == METIS_OK;
    if (!done)
        throw InputError("this ordering does not fit in memory");
    return indices;
}

/// `matches` give each row its column. Those that have none take the columns that are left.
void makeTriangular(Graph columns, std::vector<Index> matches, Ordering& ordering) {
    const Index n = columns.size();
    std::vector<bool> taken(n);
    for (const Index column : matches)
        if (column >= 0)
            taken[column] = true;
    for (Index next = 0; Index& column : matches)
        for (; column < 0; ++next)
            column = taken[next] ? column : next;
    std::vector<Index> rowOrder(n);
    std::vector<Index> starts(n + 1);
    std::vector<Index> scratch(std::size_t{4} * n);
    ordering.blocks = btf_strongcomp(n, columns.offsets.data(), columns.links.data(), matches.data(),
                                     rowOrder.data(), starts.data(), scratch.data());
    ordering.rows = Permutation(std::move(rowOrder));
    ordering.columns = Permutation(std::move(matches));
}

Index bandwidthOf(const Snapshot& system, const Ordering& ordering) {
    return system.visit([&](const auto& a) {
        Index widest = 0;
        for (Index i = 0; i < a.shape().rows; ++i)
            for (const auto row = a.row(i); const Index j : std::span(row.columns, row.size))
                widest = std::max(widest, std::abs(ordering.rows.placeOf(i) - ordering.columns.placeOf(j)));
        return widest;
    });
}

} // namespace

Permutation::Permutation(std::vector<Index> indices)
    : indices_(std::move(indices)), places_(indices_.size()) {
    for (Index place = 0; place < std::ssize(indices_); ++place)
        places_[indices_[place]] = place;
}

OrderingPointer orderingOf(const Snapshot& system, Order order, Progress& progress) {
    auto ordering = std::make_shared<Ordering>();
    if (order == Order::natural)
        return ordering;
    if (!system.shape().square())
        throw InputError("only a square matrix can be reordered");
    ordering->order = order;
    ordering->bandwidthBefore = bandwidthOf(system, *ordering);
    Graph graph = graphOf(system, order != Order::triangular, progress);
    if (order == Order::triangular)
        makeTriangular(std::move(graph), matchedColumns(system, progress), *ordering);
    else
        ordering->rows = ordering->columns = Permutation(symmetricOrder(std::move(graph), order, progress));
    progress.report("Ordering", 1);
    ordering->bandwidth = bandwidthOf(system, *ordering);
    return ordering;
}

} // namespace nonzero
