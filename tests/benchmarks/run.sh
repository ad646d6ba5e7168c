#!/usr/bin/env bash
# Runs the named benchmarks, or all: each is a folder here with a bench.py that times Pantomo beside its peer.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../packaging/setup.sh"
ensure_environment peers "$root/packaging/environment-peers.yml"
build all benchmarks
export PANTOMO_BIN=$root/build/bin PANTOMO_DATA=${PANTOMO_DATA:-$root/../shared/data}
cd "$root/tests/benchmarks"
(($#)) || set -- */
for name in "$@"; do
  [[ -f $name/bench.py ]] || fail "there is no benchmark '$name'; there are: $(echo */)"
  echo "== ${name%/}"
  [[ ${name%/} != analysis ]] || "$cache/peers/bin/python" -m pip install --quiet openvino >&2
  "$cache/peers/bin/python" "$name/bench.py"
done
