#!/usr/bin/env bash
# npm test, and the other test and bench scripts of package.json. docs/testing.md says what each covers.
set -euo pipefail
cd "$(dirname "$0")/.."

# What `npm test` has time for on a new machine with two cores. Every other scenario is in test:long.
QUICK=(layouts create single rescue release)
# The parts of test:long. Its scenarios that are not named here are the part "features".
declare -A PARTS=(
  [faults]="interruptions flags undo cutoffs new-kubelet chaos field recovery"
  [platforms]="conformance hosts packages minors tools languages"
  [bare-metal]="bare-metal one-address policies"
  [keys]="rotation hardened offsite"
  [moves]="convert dual-stack gain-ipv6"
  [kernel]="kernel kernel-plane"
)

skipped=()
failed=()

# step NAME COMMAND...
step() {
  local started=$SECONDS
  echo "=== $1"
  "${@:2}" || failed+=("$1")
  echo "=== $1 took $((SECONDS - started)) s"
}

lab_can_run() { [[ $(uname) == Linux && $EUID == 0 ]]; }

install() {
  if [[ package-lock.json -nt node_modules/.package-lock.json ]]; then npm ci --no-audit --no-fund; else npm run -s build; fi
}

# The unit tests start an sshd of their own. Runlevel 1 keeps the package from starting one on the host.
install_tools() {
  local missing=()
  command -v shellcheck >/dev/null || missing+=(shellcheck)
  [[ -x /usr/sbin/sshd ]] || missing+=(openssh-server)
  if ((${#missing[@]})) && lab_can_run && command -v apt-get >/dev/null; then
    apt-get update -qq || true
    RUNLEVEL=1 DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
  fi
}

check_scripts() {
  if command -v shellcheck >/dev/null; then tools/shellcheck.sh; else skipped+=("ShellCheck, which is not installed"); fi
}

# The suite dials its own sshd, on the loopback address of a lab with no machines.
contract() (
  export LAB_NAME=contract LAB_PARTS=""
  trap 'test/lab/lab.sh down' EXIT
  test/lab/lab.sh build && INIT_CWD=$PWD test/lab/lab.sh run npx vitest run --project lab test/contract
)

scenario() {
  if [[ $1 == contract ]]; then contract; else npx vitest run --project lab "test/e2e/$1.test.ts"; fi
}

scenarios() {
  local name
  if ! lab_can_run; then
    skipped+=("$*: the lab needs Linux and root")
    return
  fi
  for name in "$@"; do step "$name" scenario "$name"; done
}

all_scenarios() { find test/e2e -maxdepth 1 -name '*.test.ts' -exec basename {} .test.ts \; | sort; }

# scenarios_but NAME...
scenarios_but() { all_scenarios | grep -vxF "$(printf '%s\n' "$@")"; }

# long_scenarios [PART]
long_scenarios() {
  # shellcheck disable=SC2048,SC2086
  case ${1:-} in
    "") scenarios_but "${QUICK[@]}" ;;
    features) scenarios_but "${QUICK[@]}" ${PARTS[*]} ;;
    *) echo "${PARTS[$1]:?is not a part of test:long. Name one of: features ${!PARTS[*]}}" ;;
  esac
}

install >&2
case ${1:-} in
  bench) exec npx tsx test/bench/main.ts "${@:2}" ;;
  conformance) exec npx tsx test/e2e/conformance/main.ts "${@:2}" ;;
  e2e)
    shift
    (($#)) || { echo "Name a scenario: contract $(all_scenarios | xargs)" >&2 && exit 2; }
    scenarios "$@"
    ;;
  long)
    names=$(long_scenarios "${2:-}")
    # shellcheck disable=SC2086
    scenarios $names
    ;;
  *)
    step tools install_tools
    step Biome npx biome ci .
    step types npx tsc --noEmit
    step ShellCheck check_scripts
    step package npm run -s check:package
    step unit npm run -s test:unit
    scenarios contract "${QUICK[@]}"
    ;;
esac

((${#skipped[@]} == 0)) || printf 'Skipped %s\n' "${skipped[@]}"
((${#failed[@]} == 0)) || printf 'Failed: %s\n' "${failed[@]}"
((${#failed[@]} == 0)) && [[ -z ${CI:-} || ${#skipped[@]} == 0 ]]
