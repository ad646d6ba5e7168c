#!/usr/bin/env bash
# Checks the reading page in resources/web: formatting and lint rules with Biome, JSDoc types with TypeScript.
# Arguments go to `biome check`; --write applies its fixes.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
cd "$root"
ensure_environment lint packaging/environment-lint.yml
export PATH=$cache/lint/bin:$PATH CONDA_PREFIX=$cache/lint # the tsc launcher reads CONDA_PREFIX
biome check --error-on-warnings "$@" resources/web
tsc --noEmit --allowJs --checkJs --strict --noUnusedLocals --skipLibCheck --target es2022 --module es2022 \
  --moduleResolution bundler --lib es2022,dom,dom.iterable resources/web/main.js
