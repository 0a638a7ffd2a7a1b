#!/usr/bin/env bash
# Builds the given targets, or all of them, in build/. Prints only to standard error.
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2

[[ -f build/build.ninja ]] || cmake --preset release --log-level=WARNING
cmake --build --preset release --target "${@:-all}"
