# shellcheck shell=bash
# Machines: an overlay on the shared root, their own namespaces and cgroups, and systemd as process 1.

require_machine() { [[ -f $RUN/machines/$1/number ]] || die "there is no machine \"$1\": boot it with up"; }
address_of() { echo "$SUBNET.$(<"$RUN/machines/$1/number")"; }
kind_of() { cat "$RUN/machines/$1/kind"; }

# register_machine NAME[:KIND] gives a new machine its number and its kind, which it keeps.
register_machine() {
  local name kind machine
  IFS=: read -r name kind <<<"$1"
  machine=$RUN/machines/$name
  [[ ! -f $machine/number ]] || return 0
  root_for "${kind:=plain}" >/dev/null
  mkdir -p "$machine"
  echo "$kind" >"$machine/kind"
  echo $((10 + $(find "$RUN/machines" -mindepth 1 -maxdepth 1 | wc -l))) >"$machine/number"
}

# Prints the machine's outermost process, if it runs.
supervisor_of() {
  local pid
  pid=$(cat "$RUN/machines/$1/pid" 2>/dev/null) && grep -qzx "LAB_MACHINE=$LAB_NAME/$1" "/proc/$pid/environ" 2>/dev/null && echo "$pid"
}

# The tmpfs is mounted outside the machine, and so outlasts a power cut. Images are large, and stay on the host's disk.
mount_small_disk() {
  local machine=$RUN/machines/$1
  mkdir -p "$machine"/{disk,containerd}
  mount -t tmpfs -o "size=$SMALL_DISK_SIZE,mode=755" tmpfs "$machine/disk"
  ln -s ../containerd "$machine/disk/containerd"
}

has_small_disk() { mountpoint -q "$RUN/machines/$1/disk"; }

remove_disk() {
  if has_small_disk "$1"; then umount --lazy "$RUN/machines/$1/disk"; fi
  rm -rf --one-file-system "$RUN/machines/$1"/{disk,containerd}
}

install_disk() {
  local name=$1 disk=$RUN/machines/$1/disk root
  root=$(root_for "$(kind_of "$name")")
  ln -sfn "$root" "$RUN/machines/$name/base"
  if [[ $LAB_SMALL_DISKS == 1 ]]; then mount_small_disk "$name"; fi
  mkdir -p "$disk"/{work,containerd,upper/etc/ssh/authorized,upper/etc/ssh/sshd_config.d}
  # An upper-case hostname that all machines share, as clones have: the product must not depend on it.
  echo Blank-Machine >"$disk/upper/etc/hostname"
  { cat "$RUN/hosts" && echo "127.0.1.1 Blank-Machine"; } >"$disk/upper/etc/hosts"
  echo "nameserver $GATEWAY" >"$disk/upper/etc/resolv.conf"
  tr -d - </proc/sys/kernel/random/uuid >"$disk/upper/etc/machine-id"
  cp "$RUN/id.pub" "$disk/upper/etc/ssh/authorized/keys"
  echo 'AuthorizedKeysFile /etc/ssh/authorized/keys .ssh/authorized_keys' >"$disk/upper/etc/ssh/sshd_config.d/lab.conf"
  ssh-keygen -q -t ed25519 -N '' -f "$disk/upper/etc/ssh/ssh_host_ed25519_key"
  if is_emulated "$name"; then make_disk_images "$name"; fi
}

power_on() {
  local name=$1 machine=$RUN/machines/$1
  if supervisor_of "$name" >/dev/null; then return; fi
  [[ -d $machine/disk ]] || install_disk "$name"
  power_off "$name"
  LAB_MACHINE=$LAB_NAME/$name setsid --fork "$LAB_SOURCE/lab.sh" supervise "$name" </dev/null &>"$machine/log"
}

await_ssh() {
  local limit=120
  if is_emulated "$1"; then limit=900; fi
  await "$limit" "sshd on $1 (see $RUN/machines/$1/log)" listens "$(address_of "$1")" 22
}

# Moves this process to new cgroups below its own, and notes them for power_off.
enter_cgroups() {
  local controller path group file hierarchies
  hierarchies=$(</proc/self/cgroup)
  while IFS=: read -r _ controller path; do
    controller=${controller#name=}
    [[ -n $controller || ! -d /sys/fs/cgroup/unified ]] || controller=unified
    group=/sys/fs/cgroup/$controller${path%/}/$NETWORK-$1
    echo "$group" >>"$RUN/machines/$1/cgroups"
    mkdir -p "$group"
    if [[ $controller == cpuset ]]; then
      for file in cpuset.cpus cpuset.mems; do cat "$group/../$file" >"$group/$file"; done
    fi
    echo $$ >"$group/cgroup.procs"
  done <<<"$hierarchies"
}

plug_in() {
  local number namespace=$NETWORK-$1
  number=$(<"$RUN/machines/$1/number")
  ip netns add "$namespace"
  ip -n "$NETWORK" link add "v$number" master br0 up type veth \
    peer name eth0 address "02:00:00:00:01:$(printf %02x "$number")" netns "$namespace"
  ip -n "$namespace" -batch - <<COMMANDS
link set lo up
address add $SUBNET.$number/24 dev eth0
link set eth0 up
route add default via $GATEWAY
COMMANDS
  if [[ -n ${LAB_IPV6:-} ]]; then
    ip -n "$namespace" address add "$IPV6_PREFIX$number/64" dev eth0 nodad
    ip -n "$namespace" route add default via "${IPV6_PREFIX}1"
  fi
  [[ ! -e $RUN/machines/$1/cut ]] || set_link "$1" down
}

unplug() {
  ip -n "$NETWORK" link delete "v$(<"$RUN/machines/$1/number")" 2>/dev/null || true
  ip netns delete "$NETWORK-$1" 2>/dev/null || true
}

# Runs the machine, and again after each reboot, which ends a PID namespace with SIGHUP.
supervise() {
  local machine=$RUN/machines/$1 status=129
  echo $$ >"$machine/pid"
  enter_cgroups "$1"
  if is_emulated "$1"; then emulate "$1"; fi
  while ((status == 129)); do
    plug_in "$1"
    status=0
    env --default-signal nsenter --net="/run/netns/$NETWORK-$1" \
      unshare --fork --kill-child --pid --mount --uts --ipc --cgroup "$LAB_SOURCE/boot.sh" "$machine" || status=$?
    unplug "$1"
  done
}

remove_cgroups() {
  local group status=0
  while read -r group; do
    [[ -d $group ]] || continue
    # shellcheck disable=SC2038
    find "$group" -name cgroup.procs -exec cat {} + | xargs -r kill -KILL
    # runc freezes a container for a moment, and under cgroup v1 a frozen process does not die.
    find "$group" -name freezer.state -exec sh -c 'echo THAWED | tee "$@"' thaw {} +
    find "$group" -depth -type d -delete || status=1
  done <"$1"
  return "$status"
}

# The cable goes first, so that peers see silence rather than closed connections.
power_off() {
  local machine=$RUN/machines/$1
  [[ -f $machine/cgroups ]] || return 0
  unplug "$1"
  await 60 "$1 to stop" remove_cgroups "$machine/cgroups"
  rm -f "$machine"/{cgroups,pid,cut}
}

reimage() {
  power_off "$1"
  remove_disk "$1"
  power_on "$1"
  await_ssh "$1"
}

# One argument is a line of shell; several are a program and its arguments.
run_on_machine() {
  local name=$1 pid
  shift
  require_machine "$name"
  pid=$(supervisor_of "$name") || die "$name is off"
  (($# > 1)) || set -- bash -c "$1"
  if is_emulated "$name"; then run_over_ssh "$name" "$@"; fi
  pid=$(pgrep -P "$(pgrep -P "$pid" -x unshare)")
  exec nsenter --all --target "$pid" env -i HOME=/root PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$@"
}
