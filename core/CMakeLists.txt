foreach(package OpenMP Eigen3 Iconv LibArchive ZLIB FastFloat SuiteSparse_config AMD BTF CHOLMOD
                UMFPACK KLU SPQR PNG muparser nlohmann_json)
  find_package(${package} REQUIRED)
endforeach()
find_library(MATIO_LIBRARY matio REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)

# Whatever links this is our own code.
add_library(nonzero-warnings INTERFACE)
target_compile_options(nonzero-warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion;-Werror>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Wall,-Wextra,-Werror>")

if(NONZERO_SANITIZERS)
  target_compile_options(nonzero-warnings INTERFACE -w) # they bring false warnings
endif()

nonzero_sources(sources)
add_library(nonzero-core STATIC ${sources})
target_include_directories(nonzero-core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(nonzero-core INTERFACE NONZERO_VERSION="${PROJECT_VERSION}")
# Without fused multiply-adds an edit gives the same bits on every processor.
target_compile_options(nonzero-core PRIVATE -ffp-contract=off)
# So that the loops of formulas are vectorised, with floor inline.
set_source_files_properties(formula/operations.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math;-fno-math-errno")
target_link_libraries(nonzero-core
  PUBLIC nonzero-warnings
  PRIVATE OpenMP::OpenMP_CXX Eigen3::Eigen Iconv::Iconv LibArchive::LibArchive ZLIB::ZLIB ${MATIO_LIBRARY}
          FastFloat::fast_float ${CMAKE_DL_LIBS} PNG::PNG muparser::muparser nlohmann_json::nlohmann_json
          ${METIS_LIBRARY} SuiteSparse::BTF
          SuiteSparse::SuiteSparseConfig SuiteSparse::AMD SuiteSparse::CHOLMOD SuiteSparse::UMFPACK
          SuiteSparse::KLU SuiteSparse::SPQR)

# For other programs: the same code as a shared library, so that they need none of its dependencies' packages.
add_library(nonzero-library SHARED $<TARGET_OBJECTS:nonzero-core>)
set_target_properties(nonzero-library PROPERTIES OUTPUT_NAME nonzero EXPORT_NAME core)
target_link_libraries(nonzero-library PRIVATE nonzero-core)
target_compile_features(nonzero-library INTERFACE cxx_std_20)
