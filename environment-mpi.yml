# For nonzero-mpi alone. PETSc brings another HDF5 and BLAS, so it cannot share the usual environment.
name: nonzero-mpi
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14
  - cmake
  - ninja
  - ccache
  - pkg-config
  - petsc=*=real*
  - openmpi
  # What core needs
  - suitesparse>=7
  - eigen
  - metis
  - muparser
  - libarchive
  - libpng
  - libmatio
  - zlib
  - fast_float
  - cli11
  - nlohmann_json
