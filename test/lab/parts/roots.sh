# shellcheck shell=bash
# File systems made from Debian's packages.

debian() {
  local folder=$1 variant=$2 packages=$3
  mmdebstrap --quiet --variant="$variant" --include="$packages" \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' bookworm "$folder" "deb http://deb.debian.org/debian bookworm main"
}

# A blank machine: systemd, sshd and a sudo user.
machine_root() { cached machine-root make_machine_root; }

make_machine_root() {
  local root=$1 unit
  debian "$root" minbase systemd,systemd-sysv,dbus,openssh-server,sudo,iproute2,iptables,nftables,curl,ca-certificates,kmod,procps
  chroot "$root" update-alternatives --quiet --set iptables /usr/sbin/iptables-legacy
  chroot "$root" update-alternatives --quiet --set ip6tables /usr/sbin/ip6tables-legacy
  chroot "$root" useradd --create-home --shell /bin/bash ops
  echo 'ops ALL=(ALL) NOPASSWD:ALL' >"$root/etc/sudoers.d/ops"
  # These would act on the kernel, which is the host's.
  for unit in systemd-{binfmt,pstore,modules-load}.service proc-sys-fs-binfmt_misc.{auto,}mount \
    sys-kernel-{debug,tracing,config}.mount sys-fs-fuse-connections.mount dev-hugepages.mount \
    getty.target console-getty.service {apt-daily,apt-daily-upgrade,fstrim,e2scrub_all}.timer e2scrub_reap.service; do
    ln -sf /dev/null "$root/etc/systemd/system/$unit"
  done
  rm -f "$root"/usr/lib/sysctl.d/* "$root"/etc/ssh/ssh_host_*
  printf '[Journal]\nReadKMsg=no\n' >"$root/etc/systemd/journald.conf"
  mkdir -p "$root/var/lib/containerd"
}

# unpacked_debian FOLDER PACKAGES: those packages with BusyBox, as the base of an image.
unpacked_debian() {
  local root=$1 applet
  debian "$root" extract "busybox,netbase,$2"
  rm -rf "$root"/usr/share/{doc,man,locale} "$root"/usr/lib/*/gconv "$root"/var/{cache,lib}/apt "${root:?}"/dev/*
  for applet in $(chroot "$root" /bin/busybox --list); do
    [[ -e $root/bin/$applet ]] || ln -s busybox "$root/bin/$applet"
  done
  install -d -m 1777 "$root/tmp"
}

image_root() { cached image-root make_image_root; }

make_image_root() {
  local name
  unpacked_debian "$1" iptables,nftables,haproxy,curl
  for name in ip{,6}tables{,-save,-restore}; do ln -sf xtables-legacy-multi "$1/usr/sbin/$name"; done
}

debian_runc() { cached runc make_runc; }

make_runc() {
  debian "$1/root" extract runc
  mv "$1/root/usr/sbin/runc" "$1/runc"
  rm -rf "$1/root"
}
