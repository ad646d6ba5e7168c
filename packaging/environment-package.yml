# Tools for ./run package.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - unearth # downloads OpenCV's source distribution
  - xz
