#!/usr/bin/env bash
# Checks the named files, or all of them: clang-format, clang-tidy, shellcheck, ruff and mypy; with a catalogue, that
# every text is translated.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
cd "$root"
preset=dev # clang-tidy reads this preset's compile commands, precompiled headers and moc files
build pantomo_precompiled_{standard,qt,torch,test}
mapfile -t moc_targets < <(ninja -C build/dev -t targets all | sed -n 's/^\([^/]*_autogen\): phony$/\1/p')
build "${moc_targets[@]}"
tools=$cache/lint/bin
mkdir -p "$cache/tidy"

if (($#)); then files=("$@"); else mapfile -t files < <(git ls-files --cached --others --exclude-standard); fi
matching() { printf '%s\n' "${files[@]}" | grep -E "$1" || true; }

# Prints the project's files that a file includes, directly or not.
# shellcheck disable=SC2329 # called through xargs
headers_of() {
  local seen=" " todo=("$1") file
  while ((${#todo[@]})); do
    while read -r file; do
      [[ $seen == *" $file "* ]] || { seen+="$file " && todo+=("$file") && echo "$file"; }
    done < <(sed -n 's/^#include "\(.*\.\(h\|cpp\)\)"/\1/p' "${todo[0]}")
    todo=("${todo[@]:1}")
  done
}

# Checks one translation unit, which is the sources of one directory. clang-tidy is slow, so a pass is remembered by the
# content of the unit, its headers and the settings.
# shellcheck disable=SC2329 # called through xargs
tidy() {
  local key
  key=$({ echo .clang-tidy packaging/environment{,-lint}.yml && headers_of "$1"; } | xargs cat | sha256sum)
  local stamp=$cache/tidy/${key%% *} output
  [[ -e $stamp ]] && return
  if output=$("$tools/clang-tidy" --quiet -p build/dev "$1" 2>&1); then touch "$stamp"; else echo "$output" && return 1; fi
}

# Prints the translation units that contain any of the named sources.
list_units() {
  "$tools/jq" -r '.[].file | select(test("/Unity/") and (test("qcustomplot") | not))' build/dev/compile_commands.json |
    xargs -d '\n' grep -lF -f <(matching '\.cpp$' | sed 's/.*/"&"/') || true
}

status=0
export -f tidy headers_of
export cache tools
matching '\.(cpp|h)$' | xargs -r "$tools/clang-format" --dry-run --Werror || status=1
matching '\.sh$|^run$|^\.ci/run$' | xargs -r "$tools/shellcheck" --external-sources || status=1
matching '\.py$' | xargs -r "$tools/ruff" check --quiet || status=1
matching '\.py$' | xargs -r "$tools/ruff" format --check --quiet || status=1
matching '\.py$' | { grep -v '^tests/' || true; } | xargs -r "$tools/mypy" --strict --ignore-missing-imports || status=1
[[ -z $(matching '\.po$') ]] || "$tools/python" translations/update.py --check || status=1
[[ -z $(matching '^resources/web/') ]] || packaging/lint-web.sh || status=1
# shellcheck disable=SC2016 # the inner shell expands $1
list_units | xargs -d '\n' -r -P "${PANTOMO_JOBS:-$(nproc)}" -n 1 bash -c 'tidy "$1"' tidy || status=1
((status == 0)) && echo "Lint passed."
exit "$status"
