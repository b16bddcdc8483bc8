#!/usr/bin/env bash
# npm run demo: the top-level project makes a cluster on lab machines.
set -euo pipefail
cd "$(dirname "$0")/../.."
export INIT_CWD=$PWD LAB_PARTS=${LAB_PARTS-} LAB_UNOPTIMIZED=${LAB_UNOPTIMIZED-1}

lab() { test/lab/lab.sh "$@"; }
setting() { jq -rc "$1" <<<"$machines"; }
configure() { lab run pulumi config set "$@" 2>/dev/null; }

machines=$(lab up cp1 w1 w2)
kubeconfig=$(lab run printenv LAB_FOLDER)/kubeconfig
# The stack's settings are sealed with a salt that goes with its state.
[[ -e $kubeconfig ]] || rm -f Pulumi.demo.yaml
lab run pulumi stack select --create demo
configure version "$(setting .controlPlane.version)"
configure hosts "$(setting '.hosts | {cp1}')"
configure workers "$(setting '.hosts | {w1, w2}')"
configure sshUser "$(setting .site.ssh.user)"
setting .site.ssh.privateKey | configure --secret sshKey
# Only the lab needs these two: it has its own CA, and its machines share a kernel.
configure --plaintext site "$(setting '.site | del(.ssh)')"
configure --plaintext controlPlane "$(setting '.controlPlane | del(.version)')"
touch "$kubeconfig"

lab run pulumi up --yes --skip-preview
lab run pulumi stack output kubeconfig --show-secrets >"$kubeconfig"
lab run kubectl --kubeconfig "$kubeconfig" get nodes

cat <<NEXT

The cluster is running. To see its pods:
  npm run -s lab -- run kubectl --kubeconfig $kubeconfig get pods -A
To add a worker, boot a machine, put its address under workers in Pulumi.demo.yaml, and run Pulumi again:
  LAB_PARTS="$LAB_PARTS" LAB_UNOPTIMIZED=$LAB_UNOPTIMIZED npm run -s lab -- up w3
  npm run -s lab -- run pulumi up
To clean up:
  npm run -s lab -- down && rm Pulumi.demo.yaml
NEXT
