#!/usr/bin/env bash
# ShellCheck on every script of the project.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each of the product's scripts is a part of several programs, so it has variables that it only sets or only reads.
# test/unit/linking checks those across each whole program. The scripts write `A && B || die` to mean "unless both".
find lib -name '*.sh' -exec shellcheck --shell=bash --exclude=SC2034,SC2153,SC2015 {} +
find test tools -name '*.sh' -exec shellcheck .ci/run {} +
