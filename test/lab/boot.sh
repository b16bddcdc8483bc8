#!/usr/bin/env bash
# Process 1 of a lab machine: builds its file system inside its new namespaces, then becomes systemd.
set -euo pipefail
machine=$1
root=$machine/root

mount_disk() {
  mkdir -p "$root"
  mount -t overlay overlay -o "lowerdir=$machine/base/,upperdir=$machine/disk/upper,workdir=$machine/disk/work" "$root"
  # containerd's own overlays cannot lie on an overlay.
  mount --bind "$machine/disk/containerd" "$root/var/lib/containerd"
  mount -t tmpfs -o mode=755 tmpfs "$root/run"
}

# fake PATH TEXT covers a file of the host's kernel with a plain one.
fake() {
  local file=$machine/fake-${1//\//-}
  echo "$2" >"$file"
  mount --bind "$file" "$root$1"
}

# The kernel is the host's: only the network namespace's settings can be written, and the host's swap is hidden.
mount_proc() {
  local setting
  mount -t proc proc "$root/proc"
  mount --bind "$root/proc/sys" "$root/proc/sys"
  mount --bind "$root/proc/sys/net" "$root/proc/sys/net"
  mount -o remount,bind,ro "$root/proc/sys"
  for setting in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops,keys/root_maxkeys,keys/root_maxbytes} \
    net/netfilter/nf_conntrack_max; do
    [[ ! -e /proc/sys/$setting ]] || fake "/proc/sys/$setting" "$(<"/proc/sys/$setting")"
  done
  fake /proc/sys/kernel/random/boot_id "$(</proc/sys/kernel/random/uuid)"
  fake /proc/swaps "Filename Type Size Used Priority"
  echo 0 >"$root/proc/sys/net/ipv4/ip_forward"
}

mount_sys() {
  local controllers groups=$root/sys/fs/cgroup
  mount -t sysfs -o ro sysfs "$root/sys"
  if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
    mount -t cgroup2 cgroup2 "$groups"
    return
  fi
  mount -t tmpfs -o mode=755 tmpfs "$groups"
  while IFS=: read -r _ controllers _; do
    case $controllers in
      "") mount --mkdir -t cgroup2 cgroup2 "$groups/unified" ;;
      name=*) mount --mkdir -t cgroup -o "none,$controllers" cgroup "$groups/${controllers#name=}" ;;
      *) mount --mkdir -t cgroup -o "$controllers" cgroup "$groups/$controllers" ;;
    esac
  done <"$root/proc/self/cgroup"
}

mount_dev() {
  local device name major minor
  mount -t tmpfs -o mode=755 tmpfs "$root/dev"
  for device in null:1:3 zero:1:5 full:1:7 random:1:8 urandom:1:9 tty:5:0 kmsg:1:11; do
    IFS=: read -r name major minor <<<"$device"
    mknod -m 666 "$root/dev/$name" c "$major" "$minor"
  done
  mount --mkdir -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
  mkdir "$root/dev/shm"
  ln -s pts/ptmx "$root/dev/ptmx"
}

mount --make-rprivate /
mount_disk
mount_proc
mount_sys
mount_dev
cd "$root"
mkdir -p .host
pivot_root . .host
umount -l /.host
mount --make-rshared /
# Debian 13's systemd takes a host's cgroup v1 only when told to. Its Rust `env` would start systemd as a child.
exec -c /bin/bash -c 'container=lab exec /sbin/init SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1'
