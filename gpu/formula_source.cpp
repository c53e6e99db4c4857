#include "gpu/formula_source.hpp"

#include <algorithm>
#include <bit>
#include <format>

namespace nonzero::formula {
namespace {

constexpr const char* declarations = R"(
struct Parameters { double of[parameterCount]; };
struct Operands { const int* offsets; const int* terms; const int* places; const double* x; double* y; };
)";

constexpr const char* kernels = R"(
__device__ void awaitEarlierKernels() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ int placeOf(const Operands& o, const Parameters& p, int line, int k) {
    return computesPlaces ? (int)place(p, nullptr, line, k, 0) : o.places[line * termsEach + k];
}

// y[n] = the sum of part(table, n, lane) over the lanes, in a fixed order.
template <int Lanes, class Part>
__device__ void sumEach(const Operands& o, const Parameters& p, unsigned count, Part part) {
    __shared__ double table[tableSize + 1];
    if (tableSize > 0) {
        for (int k = threadIdx.x; k < termsEach; k += threads)
            tabulate(p, table, 0, k, 0);
        __syncthreads();
    }
    awaitEarlierKernels();
    const int lane = threadIdx.x % Lanes;
    for (unsigned first = blockIdx.x * (threads / Lanes); first < count; first += gridDim.x * (threads / Lanes)) {
        const unsigned n = first + threadIdx.x / Lanes;
        double sum = n < count ? part(table, n, lane) : 0.0;
        for (int distance = Lanes / 2; distance > 0; distance /= 2)
            sum += __shfl_xor_sync(~0U, sum, distance);
        if (n < count && lane == 0)
            o.y[n] = sum;
    }
}

extern "C" __global__ void __launch_bounds__(threads) along(Operands o, Parameters p) {
    sumEach<lanesAlong>(o, p, lines, [&](double* table, int line, int lane) {
        double sum = 0;
        for (unsigned k = lane; k < termsEach; k += lanesAlong) {
            const int at = placeOf(o, p, line, k);
            sum = fma(tabulated(p, table, line, k, at), o.x[at], sum);
        }
        return sum;
    });
}

extern "C" __global__ void __launch_bounds__(threads) across(Operands o, Parameters p) {
    sumEach<lanesAcross>(o, p, places, [&](double* table, int at, int lane) {
        constexpr int batch = 4; // loads in flight
        double sum = 0;
        for (unsigned first = o.offsets[at] + lane, end = o.offsets[at + 1]; first < end; first += batch * lanesAcross) {
            int terms[batch];
            double x[batch];
            for (int n = 0; n < batch; ++n)
                terms[n] = first + n * lanesAcross < end ? __ldcs(o.terms + first + n * lanesAcross) : -1;
            for (int n = 0; n < batch; ++n)
                x[n] = terms[n] >= 0 ? o.x[(unsigned)terms[n] / termsEach] : 0.0;
#pragma unroll
            for (int n = 0; n < batch; ++n)
                if (terms[n] >= 0)
                    sum = fma(tabulated(p, table, (unsigned)terms[n] / termsEach, (unsigned)terms[n] % termsEach, at), x[n], sum);
        }
        return sum;
    });
}

#ifdef LAB
extern "C" __global__ void __launch_bounds__(threads) scatter(Operands o, Parameters p) {
    constexpr int rows = byRows ? lines : places;
    constexpr bool fits = rows <= 6000;
    __shared__ double own[fits ? rows : 1];
    for (int i = threadIdx.x; fits && i < rows; i += threads)
        own[i] = 0;
    __syncthreads();
    awaitEarlierKernels();
    for (unsigned line = blockIdx.x * threads + threadIdx.x; line < lines; line += gridDim.x * threads)
        for (int k = 0; k < termsEach; ++k) {
            const int at = placeOf(o, p, line, k);
            atomicAdd((fits ? own : o.y) + (byRows ? line : at), value(p, nullptr, line, k, at) * o.x[byRows ? at : line]);
        }
    __syncthreads();
    for (int i = threadIdx.x; fits && i < rows; i += threads)
        if (own[i] != 0)
            atomicAdd(o.y + i, own[i]);
}

extern "C" __global__ void __launch_bounds__(threads) values(Operands o, Parameters p) {
    awaitEarlierKernels();
    for (unsigned line = blockIdx.x * threads + threadIdx.x; line < lines; line += gridDim.x * threads) {
        double sum = 0;
        for (int k = 0; k < termsEach; ++k)
            sum += value(p, nullptr, line, k, placeOf(o, p, line, k));
        o.y[line] = sum;
    }
}
#endif
)";

std::string expressionOf(const Node& node) {
    if (node.source == Source::operation) {
        const auto operand = [&](std::size_t n) { return std::format("v{}", node.operands[n]); };
        const std::array operands{operand(0), operand(1), operand(2)};
        return std::vformat(node.operation->cuda,
                            std::make_format_args(operands[0], operands[1], operands[2]));
    }
    if (node.source == Source::constant)
        return std::format("__longlong_as_double({}LL)", std::bit_cast<std::int64_t>(node.constant));
    if (node.source == Source::parameter)
        return std::format("p.of[{}]", node.parameter);
    return std::array{"line", "k", "at"}[static_cast<std::size_t>(node.source)];
}

/// The compiler drops the nodes that `ending` does not need.
std::string functionOf(const char* name, const Program& program, std::span<const std::size_t> fromTable,
                       const std::string& ending) {
    std::string code = std::format("__device__ __forceinline__ double {}(const Parameters& p, double* table, "
                                   "int line, int k, int at) {{\n",
                                   name);
    for (std::size_t n = 0; n < program.nodes.size(); ++n) {
        const auto column = std::ranges::find(fromTable, n);
        code += std::format("    const double v{} = {};\n", n,
                            column == fromTable.end()
                                ? expressionOf(program.nodes[n])
                                : std::format("table[{} * termsEach + k]", column - fromTable.begin()));
    }
    return std::format("{}{}    return v{};\n}}\n", code, ending, program.nodes.size() - 1);
}

} // namespace

int lanesFor(const Definition& definition, Index sums) {
    constexpr Index fillsTheDevice = 1 << 16;
    const Index each = definition.terms() / sums / (sums < fillsTheDevice / 16 ? 1 : 8);
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(each, 1, 32))));
}

std::string kernelSource(const Definition& definition) {
    const std::vector<std::size_t> parts = definition.value.program.partsToTabulate(definition.termsEach);
    std::string source;
    for (const auto& [name, number] : std::initializer_list<std::pair<const char*, std::int64_t>>{
             {"threads", kernelThreads},
             {"parameterCount", definition.parameters.size() + 1},
             {"lines", definition.lines()},
             {"places", definition.places()},
             {"termsEach", definition.termsEach},
             {"byRows", definition.byRows ? 1 : 0},
             {"computesPlaces", definition.place.program.exact() ? 1 : 0},
             {"tableSize", parts.size() * definition.termsEach},
             {"lanesAlong", lanesFor(definition, definition.lines())},
             {"lanesAcross", lanesFor(definition, definition.places())}})
        source += std::format("constexpr int {} = {};\n", name, number);
    std::string stores;
    for (std::size_t column = 0; column < parts.size(); ++column)
        stores += std::format("    table[{} * termsEach + k] = v{};\n", column, parts[column]);
    const Program& value = definition.value.program;
    return source + declarations + functionOf("place", definition.place.program, {}, "") +
           functionOf("value", value, {}, "") + functionOf("tabulate", value, {}, stores) +
           functionOf("tabulated", value, parts, "") + kernels;
}

} // namespace nonzero::formula
