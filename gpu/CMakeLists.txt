nonzero_sources(sources)
add_library(nonzero-cuda STATIC ${sources} formats.cu lab.cu multigrid.cu scan.cu sparse_algebra.cu)
target_link_libraries(nonzero-cuda PUBLIC nonzero-core CUDA::cusparse CUDA::nvrtc CUDA::cudart)

# The programs load this at run time, so that they start where there is no CUDA.
add_library(nonzero-gpu MODULE gpu_engine.cu)
target_link_libraries(nonzero-gpu PRIVATE nonzero-cuda)
target_link_options(nonzero-gpu PRIVATE LINKER:--no-undefined)
