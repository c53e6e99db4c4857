#pragma once

#include "core/base/error.hpp"

#include <cuda_runtime_api.h>
#include <cusparse.h>

#include <memory>
#include <string>

namespace nonzero {

inline void check(cudaError_t status, const char* doing) {
    if (status == cudaSuccess)
        return;
    cudaGetLastError(); // or the next launch would be blamed for it
    throw DeviceError(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status));
}

inline void check(cusparseStatus_t status, const char* doing) {
    if (status != CUSPARSE_STATUS_SUCCESS)
        throw DeviceError(std::string("cuSPARSE failed while ") + doing + ": " +
                          cusparseGetErrorString(status));
}

/// Lets a kernel start while the one before it still runs. It must wait for that one by itself.
inline cudaLaunchAttribute overlappingLaunch() {
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1; // NOLINT(cppcoreguidelines-pro-type-union-access)
    return overlap;
}

template <auto Destroy>
struct DestroyWith {
    template <class T>
    void operator()(T* handle) const {
        Destroy(handle);
    }
};

/// The one owner of a CUDA or cuSPARSE handle.
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, DestroyWith<Destroy>>;

/// Calls create(&handle, arguments...), and takes the handle.
template <class Owner, class Create, class... Arguments>
Owner created(const char* doing, Create create, Arguments... arguments) {
    typename Owner::pointer handle = nullptr;
    check(create(&handle, arguments...), doing);
    return Owner(handle);
}

} // namespace nonzero
