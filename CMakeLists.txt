cmake_minimum_required(VERSION 3.28)
project(nonzero VERSION 0.2.0 LANGUAGES C CXX) # CHOLMOD's package needs C to find OpenMP

option(NONZERO_CUDA "Build the CUDA backend and the benchmarks" ON)
option(NONZERO_WINDOW "Build the window" ON)
option(NONZERO_TESTS "Build the tests" ON)
option(NONZERO_MPI "Build nonzero-mpi, which needs PETSc" OFF)
set(NONZERO_SANITIZERS "" CACHE STRING "What -fsanitize gets, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # clang-tidy does not know its flags
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

if(NONZERO_SANITIZERS)
  add_compile_options(-fsanitize=${NONZERO_SANITIZERS} -fno-sanitize-recover=all -O1 -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${NONZERO_SANITIZERS})
endif()

# Sets `variable` to the C++ sources in the calling folder and below it.
macro(nonzero_sources variable)
  file(GLOB_RECURSE ${variable} CONFIGURE_DEPENDS *.cpp *.hpp)
endmacro()

if(NONZERO_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  endif()
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared) # so that the archive holds none of NVIDIA's libraries
  find_package(CUDAToolkit REQUIRED)
endif()

add_subdirectory(core)
if(NONZERO_CUDA)
  add_subdirectory(gpu)
endif()
if(NONZERO_WINDOW)
  find_package(Qt6 6.5 REQUIRED COMPONENTS Widgets PrintSupport Svg)
  include(cmake/QCustomPlot.cmake)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
include(cmake/Install.cmake)
if(NONZERO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
