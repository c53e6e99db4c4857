<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nonzero-workspace">
    <comment>Nonzero workspace</comment>
    <icon name="nonzero"/>
    <glob pattern="*.nonzero"/>
  </mime-type>
  <mime-type type="text/x-nonzero-formula">
    <comment>Matrix formula</comment>
    <icon name="nonzero"/>
    <glob pattern="*.formula"/>
  </mime-type>
  <mime-type type="text/x-matrix-market">
    <comment>Matrix Market matrix</comment>
    <icon name="nonzero"/>
    <glob pattern="*.mtx"/>
    <glob pattern="*.mtx.gz"/>
  </mime-type>
  <mime-type type="text/x-harwell-boeing">
    <comment>Harwell-Boeing matrix</comment>
    <icon name="nonzero"/>
    <glob pattern="*.rua"/>
    <glob pattern="*.rsa"/>
    <glob pattern="*.cua"/>
    <glob pattern="*.hb"/>
  </mime-type>
  <mime-type type="application/x-petsc-binary">
    <comment>PETSc binary file</comment>
    <icon name="nonzero"/>
    <glob pattern="*.petsc"/>
  </mime-type>
</mime-info>
