#!/usr/bin/env bash
# Functions that install Pantomo's dependencies into the user's cache folder, without root.
# Sourced by ./run and by the scripts beside this one. All chatter goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${PANTOMO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pantomo}
preset=${PANTOMO_PRESET:-}
mkdir -p "$cache"
libtorch=$(cat "$cache/libtorch" 2>/dev/null || echo cpu)

fail() {
  echo "run: $*" >&2
  exit 1
}

# Prints the path of a conda-family package manager, and fetches micromamba if there is none.
package_manager() {
  command -v micromamba || command -v mamba || command -v conda || {
    if [[ ! -x $cache/micromamba ]]; then
      local platform
      platform=linux-$(uname -m | sed 's/x86_64/64/')
      curl -fsSL -o "$cache/micromamba.part" \
        "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform" ||
        fail "could not download micromamba; install micromamba, mamba or conda and try again"
      chmod +x "$cache/micromamba.part"
      mv "$cache/micromamba.part" "$cache/micromamba"
    fi
    echo "$cache/micromamba"
  }
}

# ensure_environment NAME FILE: makes $cache/NAME hold the packages that FILE lists.
ensure_environment() {
  local prefix=$cache/$1 manager specs
  mapfile -t specs < <(sed -n '/^dependencies:/,$s/^  - //p' "$2")
  [[ $1 == env && $libtorch == cuda ]] && specs=("${specs[@]/=cpu_generic/=cuda*_generic}")
  local stamp
  stamp=$prefix/.pantomo-$(printf '%s\n' "${specs[@]}" | cksum | cut -d' ' -f1)
  [[ -e $stamp ]] && return
  (
    flock 9
    [[ -e $stamp ]] && exit
    manager=$(package_manager)
    echo "Installing the '$1' packages into $prefix (once)..."
    local verb=create
    [[ -d $prefix/conda-meta ]] && verb=install
    "$manager" "$verb" -y -q -p "$prefix" --override-channels -c conda-forge "${specs[@]}" ||
      fail "could not install the packages of $2"
    rm -f "$prefix"/.pantomo-*
    touch "$stamp"
  ) 9>"$cache/$1.lock" >&2
}

# choose_libtorch cpu|cuda: installs that build of LibTorch, and remembers the choice once it is there.
choose_libtorch() {
  [[ $1 == cpu || $1 == cuda ]] || fail "LibTorch's build is cpu or cuda, not '$1'"
  libtorch=$1
  (ensure_environment env "$root/packaging/environment.yml") ||
    fail "the choice is unchanged; the CUDA build needs NVIDIA's driver, and a channel that has it for this version"
  echo "$1" >"$cache/libtorch"
  touch "$root/packaging/cmake/Dependencies.cmake" # so that CMake looks again
}

# unpack_apt_source DIRECTORY PACKAGE: unpacks and patches the distribution's source package into DIRECTORY/source.
unpack_apt_source() (
  cd "$1" && mkdir -p parts lists/partial apt-cache/archives/partial || exit
  local file
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -f $file ]] && sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"parts/${file##*/}"
  done
  local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$1/parts"
    -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1/apt-cache")
  # Third-party sources often publish no source index; only the distribution's own matters.
  "${apt[@]}" update 2>/dev/null || true
  "${apt[@]}" source --download-only "$2" 2>/dev/null || exit
  mkdir source && tar -xf "$2"_*.orig.tar.* -C source --strip-components=1 &&
    tar -xf "$2"_*.debian.tar.* -C source && cd source || exit
  [[ -f debian/patches/series ]] || exit 0
  while read -r file; do
    [[ -z $file || $file == \#* ]] || patch -s -p1 <"debian/patches/$file" || exit
  done <debian/patches/series
)

qcustomplot_from_author() {
  rm -rf "$1/source" && mkdir "$1/source" &&
    curl -fsSL https://www.qcustomplot.com/release/2.1.1/QCustomPlot-source.tar.gz |
    tar -xz -C "$1/source" --strip-components=1
}

ensure_qcustomplot() {
  [[ -d $cache/qcustomplot ]] && return
  echo "Fetching QCustomPlot (once)..." >&2
  local work
  work=$(mktemp -d "$cache/fetch.XXXXXX")
  { command -v apt-get >/dev/null && unpack_apt_source "$work" qcustomplot; } >&2 || qcustomplot_from_author "$work" ||
    fail "could not fetch QCustomPlot; put qcustomplot.h and qcustomplot.cpp into $cache/qcustomplot"
  mkdir "$work/done"
  cp "$work"/source/qcustomplot.{h,cpp} "$work/done"
  mv -T "$work/done" "$cache/qcustomplot"
  rm -rf "$work"
}

# ensure_source PACKAGE URL: unpacks a library that conda-forge lacks into src/PACKAGE of the environment, where CMake
# finds it. The distribution's source package is preferred; URL is the upstream .tar.gz archive.
ensure_source() {
  local destination=$cache/env/src/$1 work
  [[ -d $destination ]] && return
  echo "Fetching $1 (once)..." >&2
  work=$(mktemp -d "$cache/fetch.XXXXXX")
  { command -v apt-get >/dev/null && unpack_apt_source "$work" "$1"; } >&2 || {
    rm -rf "$work/source" && mkdir "$work/source" && curl -fsSL "$2" | tar -xz -C "$work/source" --strip-components=1
  } || fail "could not fetch $1; unpack $2 into $destination"
  mkdir -p "$cache/env/src"
  mv -T "$work/source" "$destination"
  rm -rf "$work"
}

# build [TARGET...]: installs what is missing, configures once and builds. Another $preset builds in build/$preset.
build() {
  local folder=$root/build${preset:+/$preset}
  ensure_environment env "$root/packaging/environment.yml"
  ensure_qcustomplot
  ensure_source qr-code-generator https://github.com/nayuki/QR-Code-generator/archive/refs/tags/v1.8.0.tar.gz
  ensure_source libxlsxwriter https://github.com/jmcnamara/libxlsxwriter/archive/refs/tags/RELEASE_1.1.4.tar.gz
  local prefix=$cache/env
  export PATH=$prefix/bin:$PATH CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  if [[ $preset == dev ]]; then
    ensure_environment lint "$root/packaging/environment-lint.yml"
    unset CCACHE_BASEDIR # Clang's precompiled headers hold absolute paths, so clones cannot share them
    PANTOMO_CLANG_FLAGS="--target=$(g++ -dumpmachine) --gcc-toolchain=$prefix --sysroot=$(g++ -print-sysroot) -isystem $prefix/include"
    export PANTOMO_CLANG=$cache/lint/bin/clang++-22 PANTOMO_CLANG_FLAGS
  fi
  if [[ ! -f $folder/build.ninja ]]; then
    (cd "$root" && PANTOMO_PREFIX=$prefix PANTOMO_QCUSTOMPLOT=$cache/qcustomplot \
      cmake --preset "${preset:-run}" --log-level=WARNING >&2)
  fi
  cmake --build "$folder" --parallel "${PANTOMO_JOBS:-$(nproc)}" --target "${@:-all}" >&2
}
