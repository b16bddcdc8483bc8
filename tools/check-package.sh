#!/usr/bin/env bash
# Checks the package as a user gets it. Packing builds dist/, which the API report is made from.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
npm pack --loglevel=error --pack-destination "$scratch" >/dev/null

status=0
npx publint run --strict "$scratch"/*.tgz || status=1
npx attw --no-definitely-typed --format ascii --entrypoints . ./aws -- "$scratch"/*.tgz || status=1
node tools/api.mjs --check || status=1
exit "$status"
