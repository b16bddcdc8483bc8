#!/usr/bin/env bash
# ShellCheck on every script of the project.
set -euo pipefail
cd "$(dirname "$0")/.."

# The product's scripts are joined into one program and given their values by lib/steps, so each has variables
# that it only sets or only reads. They write `A && B || die` to mean "unless both".
find lib/scripts -name '*.sh' -exec shellcheck --shell=bash --exclude=SC2034,SC2153,SC2015 {} +
find test tools -name '*.sh' -exec shellcheck .ci/run {} +
