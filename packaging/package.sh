#!/usr/bin/env bash
# Writes dist/pantomo-VERSION-linux-ARCH.tar.xz: the programs with all that they load but the C library.
set -euo pipefail
shopt -s extglob
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
build pantomo-programs
ensure_environment package "$root/packaging/environment-package.yml"
opencv_directory=$("$root/packaging/opencv.sh")
prefix=$cache/env
version=$("$root/build/bin/pantomo-cli" --version)
name=pantomo-${version#* }-linux-$(uname -m)
top=$root/build/package/$name
taken=()

# take PATH [NEW_PATH]: copies a file or folder of the environment into the archive.
take() {
  local target=$top/${2:-$1}
  mkdir -p "${target%/*}"
  cp -RLT "$prefix/$1" "$target"
  taken+=("$1")
}

# A library that has several names is stored once, so that it is also loaded once.
take_library() {
  local file
  file=$(basename "$(realpath "$prefix/lib/$1")")
  [[ -e $top/lib/$file ]] || take "lib/$file"
  [[ -e $top/lib/$1 ]] || ln -s "$file" "$top/lib/$1"
}

# What is opened by name while running, which the linker does not know of.
take_plugins() {
  local file
  for file in lib/qt6/plugins/{platforms/libq{xcb,wayland,offscreen},wayland-shell-integration/libxdg-shell}.so \
    lib/qt6/plugins/{wayland-decoration-client,platforminputcontexts,platformthemes,iconengines}/*.so \
    lib/qt6/plugins/{imageformats/libq{jpeg,svg},tls/libqopensslbackend}.so; do
    take "$file"
  done
  for file in lib/lib{ssl,crypto}.so.+([0-9]); do
    take_library "${file#lib/}"
  done
}

take_linked_libraries() {
  local libraries library
  libraries=$(find "$top" -type f \( -path '*/libexec/*' -o -name '*.so*' \) -print0 | while IFS= read -rd '' file; do
    needs_of "$file"
  done | sort -u)
  for library in $libraries; do
    if [[ -e $top/lib/$library || $library == @(ld-linux*|lib@(c|m|dl|rt|pthread|resolv|util).so.*) ]]; then
      continue
    fi
    [[ -e $prefix/lib/$library ]] || fail "$library is needed, and is neither in $prefix/lib nor part of the C library"
    take_library "$library"
    again=1
  done
}

needs_of() {
  LC_ALL=C "$("$prefix/bin/gcc" -print-prog-name=readelf)" --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}

take_data() {
  local file
  for file in share/dcmtk-*/{dicom.dic,private.dic,csmapper,esdb}; do
    take "$file" "share/dcmtk/${file##*/}"
  done
  take etc/fonts/conf.d
  take fonts/DejaVuSans.ttf share/fonts/DejaVuSans.ttf
  cp "$root/packaging/bundle/fonts.conf" "$top/etc/fonts"
}

# Each package that gave a file, or whose headers are compiled in, brings its licence.
take_licences() {
  local folder=$top/share/doc/pantomo/third-party record package source
  field() { sed -n "s/^ \{2,4\}\"$1\": \"\(.*\)\",\?$/\1/p" "$record" | head -n 1; }
  mkdir -p "$folder"/{qcustomplot,qr-code-generator,libxlsxwriter}
  cp src/libxlsxwriter/License.txt "$folder/libxlsxwriter"
  sed '/^$/q' src/qr-code-generator/c/qrcodegen.h >"$folder/qr-code-generator/NOTICE"
  sed '/^$/q' "$cache/qcustomplot/qcustomplot.h" >"$folder/qcustomplot/NOTICE"
  cp -RL share/licenses/{gcc-libs,opencv5} "$folder"
  rm -f "$folder"/opencv5/ipp*
  {
    printf '# Third-party software\n\nBut for the first rows these are conda-forge packages, whose recipes name their sources.\n'
    printf '\n| package | version | licence |\n| --- | --- | --- |\n| qcustomplot | 2.1 | GPL-3.0-or-later |\n'
    echo '| qr-code-generator | 1.8 | MIT |'
    echo '| libxlsxwriter | 1.1 | BSD-2-Clause |'
    printf '"%s\n' "${taken[@]}" include/{CLI/CLI.hpp,httplib.h,nlohmann/json.hpp,freetype2/ft2build.h} |
      grep -lF -f /dev/stdin conda-meta/*.json |
      while read -r record; do
        package=$(field name) source=$(field extracted_package_dir)
        [[ -d $source ]] || fail "the licence of $package has left the package cache; delete $prefix and try again"
        [[ ! -d $source/info/licenses ]] || cp -RL "$source/info/licenses" "$folder/$package"
        echo "| $package | $(field version) | $(field license) |"
      done
  } >"$folder/README.md"
}

rm -rf "$root/build/package"
cmake --install "$root/build" --prefix "$top" --strip >/dev/null
cd "$prefix"
mv "$top/bin" "$top/libexec"
cmake --log-level=WARNING "-DFOLDER=$top/libexec" -P "$root/packaging/bundle/relocate.cmake"
take bin/mpiexec.hydra libexec/pantomo-mpiexec
take bin/hydra_pmi_proxy libexec/hydra_pmi_proxy
for program in "$top"/libexec/pantomo*; do
  install -D "$root/packaging/bundle/launch.sh" "$top/bin/${program##*/}"
done
install "$root/packaging/bundle/add-to-menu.sh" "$top/add-to-menu"
cp "$root/docs/install.md" "$top/README.md"
take_plugins
cp -P "$opencv_directory"/libopencv_*.so.* "$top/lib"
for ((again = 1; again; )); do
  again=0
  take_linked_libraries
done
find "$top/lib" -type f -name '*.so*' -exec "$("$prefix/bin/gcc" -print-prog-name=strip)" --strip-unneeded {} +
take_data
take_licences

mkdir -p "$root/dist"
archive=$root/dist/$name.tar.xz
echo "Compressing $(du -sm "$top" | cut -f1) MiB..." >&2
tar -C "${top%/*}" --sort=name --owner=0 --group=0 --mode=u+rw,go=rX -c "$name" |
  "$cache/package/bin/xz" --threads=0 "-${PANTOMO_COMPRESSION:-3}" >"$archive.part"
mv "$archive.part" "$archive"
rm -rf "$root/build/package"
echo "$archive"
