#include "core/device/buffer.hpp"
#include "gpu/cuda_device.hpp"
#include "gpu/formula_source.hpp"

#include <nvrtc.h>

#include <format>

namespace nonzero {
namespace {

using formula::Kernel;

constexpr const char* doing = "running a formula";

void check(nvrtcResult status, const std::string& log = "") {
    if (status != NVRTC_SUCCESS)
        throw DeviceError(
            std::format("NVRTC failed to compile the formula: {} {}", nvrtcGetErrorString(status), log));
}

void destroyProgram(nvrtcProgram program) {
    nvrtcDestroyProgram(&program);
}

/// Without fused multiply-adds, an exact program gives the places that the host has checked.
std::string machineCodeOf(const std::string& source, int capability, bool forLab) {
    nvrtcProgram handle = nullptr;
    check(nvrtcCreateProgram(&handle, source.c_str(), "formula.cu", 0, nullptr, nullptr));
    const Owned<nvrtcProgram, destroyProgram> program(handle);
    const std::string architecture = std::format("--gpu-architecture=sm_{}", capability);
    const std::array options{architecture.c_str(), "--fmad=false", "--disable-warnings",
                             forLab ? "-DLAB" : "-ULAB"};
    const auto fetch = [&](auto getSize, auto get) {
        std::size_t size = 0;
        check(getSize(handle, &size));
        std::string bytes(size, '\0');
        check(get(handle, bytes.data()));
        return bytes;
    };
    const nvrtcResult status = nvrtcCompileProgram(handle, options.size(), options.data());
    check(status, fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog));
    return fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN);
}

class CompiledKernels final : public formula::Kernels {
public:
    CompiledKernels(CudaDevice& device, const formula::Definition& definition)
        : device_(device), source_(kernelSource(definition)) {
        load(false);
    }
    CompiledKernels(const CompiledKernels&) = delete;
    CompiledKernels& operator=(const CompiledKernels&) = delete;
    ~CompiledKernels() override { cudaStreamSynchronize(device_.stream()); }

    std::size_t follow(ComputedPointer matrix) override {
        const bool moved = !matrix_ || &matrix->index() != &matrix_->index();
        matrix_ = std::move(matrix);
        parameters_ = matrix_->parameters();
        parameters_.push_back(0); // a struct cannot be empty
        return matrix_->parameters().size() * sizeof(double) + (moved ? sendIndex() : 0);
    }

    void queue(Kernel kernel, const double* x, double* y) override {
        const formula::Definition& definition = matrix_->definition();
        const Loaded& loaded = kernels_[static_cast<std::size_t>(kernel)];
        if (loaded.function == nullptr)
            load(true);
        if (kernel == Kernel::scatter)
            nonzero::check(cudaMemsetAsync(y, 0, definition.shape.rows * sizeof(double), device_.stream()),
                           doing);
        const Index sums = kernel == Kernel::across ? definition.places() : definition.lines();
        const int lanes = kernel <= Kernel::across ? lanesFor(definition, sums) : 1;
        std::array<const void*, 5> operands{offsets_.data(), terms_.data(), places_.data(), x, y};
        std::array<void*, 2> arguments{static_cast<void*>(operands.data()), parameters_.data()};
        cudaLaunchAttribute overlap = overlappingLaunch();
        const cudaLaunchConfig_t launch{
            dim3(std::min(groupsOf(sums, formula::kernelThreads / lanes), loaded.blocksAtOnce)),
            dim3(formula::kernelThreads),
            0,
            device_.stream(),
            &overlap,
            device_.capability() >= 90 ? 1U : 0U};
        nonzero::check(cudaLaunchKernelExC(&launch, loaded.function, arguments.data()), doing);
    }

private:
    struct Loaded {
        cudaKernel_t function = nullptr;
        int blocksAtOnce = 0;
    };
    using Library = Owned<cudaLibrary_t, cudaLibraryUnload>;

    /// The lab's two kernels are compiled only when they are asked for.
    void load(bool forLab) {
        const std::string code = machineCodeOf(source_, device_.capability(), forLab);
        const Library& library = libraries_.emplace_back(created<Library>(
            doing, cudaLibraryLoadData, code.data(), nullptr, nullptr, 0U, nullptr, nullptr, 0U));
        constexpr std::array names{"along", "across", "scatter", "values"};
        for (const std::size_t n : {forLab ? 2 : 0, forLab ? 3 : 1}) {
            Loaded& loaded = kernels_[n];
            nonzero::check(cudaLibraryGetKernel(&loaded.function, library.get(), names[n]), doing);
            nonzero::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                               &loaded.blocksAtOnce, loaded.function, formula::kernelThreads, 0),
                           doing);
            loaded.blocksAtOnce = std::max(loaded.blocksAtOnce, 1) * device_.multiprocessors();
        }
    }

    /// Where a place depends on a function like sin, whose last bit differs between processors, the GPU reads
    /// the host's.
    std::size_t sendIndex() {
        const auto& [offsets, terms, cells] = matrix_->index();
        for (Buffer<Index>* const old : {&offsets_, &terms_, &places_})
            *old = {};
        offsets_ = uploaded(device_, offsets.data(), offsets.size());
        terms_ = uploaded(device_, terms.data(), terms.size());
        if (!matrix_->definition().place.program.exact()) {
            Array<Index> places(terms.size());
            for (Index place = 0; place + 1 < std::ssize(offsets); ++place)
                for (Index n = offsets[place]; n < offsets[place + 1]; ++n)
                    places[terms[n]] = place;
            places_ = uploaded(device_, places.data(), places.size());
        }
        return offsets_.bytes() + terms_.bytes() + places_.bytes();
    }

    CudaDevice& device_;
    std::string source_;
    std::vector<Library> libraries_;
    std::array<Loaded, 4> kernels_;
    ComputedPointer matrix_;
    std::vector<double> parameters_;
    Buffer<Index> offsets_;
    Buffer<Index> terms_;
    Buffer<Index> places_;
};

} // namespace

std::unique_ptr<formula::Kernels> CudaDevice::compile(const formula::Definition& definition) {
    return std::make_unique<CompiledKernels>(*this, definition);
}

} // namespace nonzero
