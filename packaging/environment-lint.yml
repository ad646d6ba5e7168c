# Checkers for ./run lint. Building and testing do not need them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1
  - clang-22=22.1
  - shellcheck=0.11
  - jq
  - ruff
  - mypy
  - biome=2.4
  - typescript=5.9
  - nodejs=26
