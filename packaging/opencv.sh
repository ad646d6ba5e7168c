#!/usr/bin/env bash
# Builds the OpenCV libraries for the archive, once, and prints their directory. conda-forge's x86-64 build contains
# Intel IPP, which is not free software. These have the same version and ABI, and only the codecs that Pantomo uses.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
prefix=$cache/env
version=$(realpath "$prefix/lib/libopencv_core.so")
version=${version##*.so.}
destination=$cache/opencv-$version

if [[ ! -d $destination ]]; then
  echo "Building OpenCV $version for the archive (once)..."
  ensure_environment package "$root/packaging/environment-package.yml"
  work=$(mktemp -d "$cache/fetch.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  "$cache/package/bin/unearth" --no-binary --download "$work" "opencv-python-headless==$version.*" >/dev/null
  tar -xf "$work"/*.tar.gz -C "$work" --strip-components=1
  options=(-DBUILD_{TESTS,PERF_TESTS,opencv_apps,JAVA,ZLIB,PNG,JPEG,TIFF}"=OFF"
    -DWITH_{IPP,ITT,KLEIDICV,LAPACK,EIGEN,OPENCL,VA,VA_INTEL,ADE,PROTOBUF,FLATBUFFERS,UNIFONT,FFMPEG,GSTREAMER,GTK}"=OFF"
    -DWITH_{AVIF,WEBP,OPENEXR,JASPER,OPENJPEG,JPEGXL}"=OFF" -DWITH_OPENMP=ON
    -DENABLE_CCACHE=OFF -DENABLE_PRECOMPILED_HEADERS=ON -DOPENCV_PYTHON_SKIP_DETECTION=ON)
  [[ $(uname -m) != x86_64 ]] || options+=(-DCPU_DISPATCH=AVX2)
  export PATH=$prefix/bin:$PATH
  # shellcheck disable=SC2016 # the dynamic loader expands $ORIGIN
  CC=gcc CXX=g++ cmake -S "$work/opencv" -B "$work/build" -G Ninja --log-level=ERROR -Wno-author "${options[@]}" \
    -DBUILD_LIST=core,geometry,imgcodecs,imgproc -DCMAKE_BUILD_TYPE=Release "-DCMAKE_PREFIX_PATH=$prefix" \
    -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON '-DCMAKE_INSTALL_RPATH=$ORIGIN'
  cmake --build "$work/build" --parallel "${PANTOMO_JOBS:-$(nproc)}"
  mv -T "$work/build/lib" "$destination"
fi >&2
echo "$destination"
