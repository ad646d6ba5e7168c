# What Pantomo is built from. ./run installs it into the user's cache folder.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc=16
  - gxx=16
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - lld=22.1
  - libtorch=2.13=cpu_generic*
  - libblas=*=*openblas
  - qt6-main=6.12
  - libgl-devel=1.7
  - libopencv=5.0
  - libsqlite=3.54
  - dcmtk=3.7
  - openjpeg=2.5
  - cli11=2.7
  - nlohmann_json=3.12
  - libzip=1.12
  - yaml-cpp=0.8
  - zlib=1.3
  - mpich=5.0
  - libcurl=8
  - libsvm=337
  - freexl=2.0
  - poppler=26.09
  - cpp-httplib=0.43
