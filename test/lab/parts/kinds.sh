# shellcheck shell=bash
# The root file system of each kind of blank machine. All have systemd, sshd and the user ops, who may use sudo.

# root_for KIND prints its folder.
root_for() {
  local helpers
  declare -F "make_$1_root" >/dev/null || die "\"$1\" is not a kind of machine: use plain, sparse or emulated"
  helpers=$(declare -f add_login spare_host_kernel | digest)
  cached "$1-root" "make_$1_root" "$helpers"
}

add_login() {
  chroot "$1" useradd --create-home --shell /bin/bash ops
  install -D -m 440 /dev/stdin "$1/etc/sudoers.d/ops" <<<'ops ALL=(ALL) NOPASSWD:ALL'
  rm -f "$1"/etc/ssh/ssh_host_*
}

# Turns off what would act on the kernel, which is the host's.
spare_host_kernel() {
  local root=$1 unit
  for unit in systemd-{binfmt,pstore,modules-load}.service proc-sys-fs-binfmt_misc.{auto,}mount \
    sys-kernel-{debug,tracing,config}.mount sys-fs-fuse-connections.mount dev-hugepages.mount \
    getty.target console-getty.service {apt-daily,apt-daily-upgrade,fstrim,e2scrub_all}.timer e2scrub_reap.service; do
    ln -sf /dev/null "$root/etc/systemd/system/$unit"
  done
  rm -f "$root"/usr/lib/sysctl.d/*
  printf '[Journal]\nReadKMsg=no\n' >"$root/etc/systemd/journald.conf"
  mkdir -p "$root/var/lib/containerd"
}

# Debian 12, with the tools that a node needs, and ipset for tests to look with.
make_plain_root() {
  local root=$1
  debian "$root" minbase systemd,systemd-sysv,dbus,openssh-server,sudo,iproute2,iptables,nftables,curl,ca-certificates,kmod,procps,keepalived,ipset
  chroot "$root" update-alternatives --quiet --set iptables /usr/sbin/iptables-legacy
  chroot "$root" update-alternatives --quiet --set ip6tables /usr/sbin/ip6tables-legacy
  add_login "$root"
  spare_host_kernel "$root"
}

# Debian 13 without those tools, and with sudo-rs and Rust's coreutils. As on Ubuntu 26.04, cp, mv and rm stay GNU's.
# The lab reaches no package source, so apt's is a folder on the machine.
make_sparse_root() {
  local root=$1 program offered="curl ca-certificates openssl iptables nftables iproute2 kmod ufw firewalld containerd keepalived"
  offered+=" age rclone"
  # shellcheck disable=SC2016
  debian "$root" minbase systemd,systemd-sysv,dbus,openssh-server,sudo-rs,rust-coreutils,zsh,procps trixie \
    --customize-hook='mkdir -p "$1/srv/packages/partial"' \
    --customize-hook="APT_CONFIG=\$MMDEBSTRAP_APT_CONFIG apt-get -qy -o Dir::Cache::Archives=\"\$1/srv/packages\" install --download-only $offered"
  (cd "$root/srv/packages" && dpkg-scanpackages . >Packages)
  echo 'deb [trusted=yes] file:/srv/packages ./' >"$root/etc/apt/sources.list"
  add_login "$root"
  spare_host_kernel "$root"
  ln -s sudo-rs "$root/usr/bin/sudo"
  install -m 440 /dev/stdin "$root/etc/sudoers" <<<$'root ALL=(ALL:ALL) ALL\n@includedir /etc/sudoers.d'
  for program in "$root"/usr/lib/cargo/bin/coreutils/*; do
    program=${program##*/}
    [[ $program == @(cp|mv|rm) ]] || ! chroot "$root" dpkg-query -L coreutils | grep -xF "/usr/bin/$program" >/dev/null ||
      ln -sf "../lib/cargo/bin/coreutils/$program" "$root/usr/bin/$program"
  done
}

# Debian 13 as a cloud's image has it: its own kernel, AppArmor, systemd-resolved and iptables-nft. It also has swap.
make_emulated_root() {
  local root=$1
  debian "$root" important \
    linux-image-cloud-amd64,systemd-sysv,systemd-resolved,udev,dbus,apparmor,openssh-server,sudo,iptables,curl,ca-certificates trixie
  add_login "$root"
  chroot "$root" systemctl -q enable systemd-networkd systemd-resolved
  # These would take the emulator's one processor at a random time.
  chroot "$root" systemctl -q mask apt-daily.timer apt-daily-upgrade.timer
  ln -sf ../run/systemd/resolve/stub-resolv.conf "$root/etc/resolv.conf"
  printf '%s\n' '/dev/vda / ext4 defaults 0 1' '/dev/vdb none swap sw 0 0' >"$root/etc/fstab"
}
