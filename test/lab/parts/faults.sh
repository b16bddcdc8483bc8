# shellcheck shell=bash
# What can go wrong with a running machine, short of a power cut. Each fault lasts until it is lifted.

require_running() {
  require_machine "$1"
  supervisor_of "$1" >/dev/null || die "$1 is off"
}

set_link() { ip -n "$NETWORK" link set "v$(<"$RUN/machines/$1/number")" "$2"; }

# A machine that reboots has no link for a moment and then gets a new one, which the note keeps down.
cut_cable() {
  touch "$RUN/machines/$1/cut"
  await 20 "the link of $1" set_link "$1" down
}

mend_cable() {
  rm -f "$RUN/machines/$1/cut"
  await 20 "the link of $1" set_link "$1" up
  await_ssh "$1"
}

# The IDs of the processes in a machine's own cgroups. Those of its containers may vanish while they are read.
processes_of() {
  local group
  while read -r group; do
    find "$group" -name cgroup.procs -exec cat {} + 2>/dev/null || true
  done <"$RUN/machines/$1/cgroups" | sort -un
}

# signal_machine NAME SIGNAL STATES signals every process, and is true if none had been in one of these states of ps.
# One pass is not enough: a process may fork before it stops, and sudo stops again if it wakes before its child.
signal_machine() {
  local pids states
  mapfile -t pids < <(processes_of "$1")
  states=$(ps -o state= -p "${pids[*]}") || return
  kill "-$2" "${pids[@]}" || true
  [[ $states != *["$3"]* ]]
}

# The kernel still accepts connections to a frozen machine, and nothing answers them.
freeze_machine() { await 20 "$1 to freeze" signal_machine "$1" STOP RS; }

thaw_machine() {
  await 20 "$1 to thaw" signal_machine "$1" CONT T
  await_ssh "$1"
}

require_small_disk() {
  require_machine "$1"
  has_small_disk "$1" || die "$1 shares the host's disk, which must not fill up: make the lab with LAB_SMALL_DISKS=1"
}

# Leaves a little room, since the machine writes meanwhile and a tmpfs refuses a size below what it holds.
shrink_disk() { mount -o "remount,size=$(($(df -k --output=used "$1" | tail -n 1) + 8192))k" "$1"; }

# The filler lies beside the overlay's folders, so the machine cannot see it. What the machine deletes is free again.
fill_disk() {
  local disk=$RUN/machines/$1/disk
  await 20 "the disk of $1 to shrink" shrink_disk "$disk"
  cat /dev/zero >>"$disk/filler" 2>/dev/null || true
}

free_disk() {
  local disk=$RUN/machines/$1/disk
  mount -o "remount,size=$SMALL_DISK_SIZE" "$disk"
  rm -f "$disk/filler"
}
