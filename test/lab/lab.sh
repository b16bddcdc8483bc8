#!/usr/bin/env bash
# Real machines on one Linux host. docs/lab.md describes the commands.
set -euo pipefail
shopt -s inherit_errexit

LAB_SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
for part in settings cache programs progress roots kinds mirror images network machines emulator faults environment; do
  # shellcheck source=/dev/null
  source "$LAB_SOURCE/parts/$part.sh"
done

usage() {
  cat >&2 <<USAGE
usage: npm run -s lab -- COMMAND
  up NAME[:KIND]...     build what is missing, boot these blank machines, print their arguments as JSON
  run COMMAND...        run a command in the lab's network, with pulumi and kubectl on PATH
  ssh NAME COMMAND...   run a command as root on a machine
  stop|start|reimage NAME
  cut|mend NAME         pull out a machine's network cable, or put it back
  freeze|thaw NAME      stop all of its processes, or let them go on
  fill|free NAME        leave its disk with no free block, or give the room back; needs LAB_SMALL_DISKS=1 at up
  down                  remove everything but the build cache
  build                 only build
USAGE
  exit 2
}

build() {
  install_host_packages
  build_programs
  install_product
  build_tools
  build_mirror
  root_for plain >/dev/null
  if wants emulator; then cached qemu make_qemu >/dev/null; fi
  start_network
  push_images
}

up() {
  local machine name names=("${@%%:*}")
  for name in "${names[@]}"; do
    [[ $name =~ ^[a-z0-9]([a-z0-9-]{0,30}[a-z0-9])?$ ]] || die "\"$name\" is not a machine name: use lower-case letters, digits and -"
  done
  [[ $* != *:emulated* ]] || LAB_PARTS+=" emulator"
  build >&2
  for machine in "$@"; do register_machine "$machine"; done
  for name in "${names[@]}"; do power_on "$name"; done
  for name in "${names[@]}"; do await_ssh "$name"; done
  describe "${names[@]}"
}

down() {
  local machine
  for machine in "$RUN"/machines/*/; do
    [[ -d $machine ]] || continue
    power_off "$(basename "$machine")"
    remove_disk "$(basename "$machine")"
  done
  stop_network
  rm -rf --one-file-system "$RUN"
}

[[ $# -gt 0 ]] || usage
[[ $(uname) == Linux && $EUID == 0 ]] || die "the lab needs Linux and root"
command=$1
shift
case $command:$# in
  up:*) up "$@" ;;
  build:0) build ;;
  down:0) down ;;
  run:[1-9]*) run_in_lab "$@" ;;
  ssh:[2-9] | ssh:[1-9][0-9]*) run_on_machine "$@" ;;
  stop:1) require_machine "$1" && power_off "$1" ;;
  start:1) require_machine "$1" && power_on "$1" && await_ssh "$1" ;;
  reimage:1) require_machine "$1" && reimage "$1" ;;
  cut:1) require_running "$1" && cut_cable "$1" ;;
  mend:1) require_running "$1" && mend_cable "$1" ;;
  freeze:1) require_running "$1" && freeze_machine "$1" ;;
  thaw:1) require_running "$1" && thaw_machine "$1" ;;
  fill:1) require_small_disk "$1" && fill_disk "$1" ;;
  free:1) require_small_disk "$1" && free_disk "$1" ;;
  supervise:1) supervise "$1" ;;
  *) usage ;;
esac
