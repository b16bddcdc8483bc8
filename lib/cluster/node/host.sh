# Host tools and kernel settings.

CA_OPTION=()

with_http_proxy() {
  if [[ -z $PROXY_URL ]]; then "$@"; else http_proxy=$PROXY_URL https_proxy=$PROXY_URL no_proxy=$PROXY_EXCEPTIONS "$@"; fi
}

# One broken source fails the update, and need not fail the install. needrestart would restart other people's services.
apt_install() {
  limited 600 apt-get -q "${CA_OPTION[@]}" update || true
  DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 limited 600 apt-get -qy "${CA_OPTION[@]}" -o DPkg::Lock::Timeout=60 install --no-install-recommends "$@"
}

dnf_install() { limited 600 dnf -qy "${CA_OPTION[@]}" install "$@"; }

# Packages are installed before the machine has passed its checks, and so before its trust store has trustedCAs.
lend_trust() {
  local bundle=/run/pulumi-kubeadm-trust.pem
  ((${#TRUSTED_CAS[@]})) || return 0
  { cat /etc/ssl/certs/ca-{certificates,bundle}.crt || true; printf %s "${TRUSTED_CAS[@]}"; } >"$bundle"
  if command -v apt-get; then CA_OPTION=(-o "Acquire::https::CAInfo=$bundle"); else CA_OPTION=("--setopt=sslcacert=$bundle"); fi
}

cloud_init_is_at_work() {
  command -v cloud-init && [[ -d /run/cloud-init && ! -e /run/cloud-init/result.json && ! -e /run/cloud-init/disabled ]]
}

# A cloud's first boot may still be mounting disks and installing packages when sshd is already up.
await_first_boot() {
  cloud_init_is_at_work || return 0
  say "waiting up to $(scaled 600) s for cloud-init to finish"
  limited 600 cloud-init status --wait || (($? != 124)) || die "gave up after $(scaled 600) s waiting for cloud-init. See: cloud-init status --long"
}

# Automatic updates hold the package locks for minutes after a first boot, so this keeps trying.
install_host_tools() {
  local tool missing=() install=apt_install
  local -A package=([curl]=curl [tar]=tar [openssl]=openssl [iptables]=iptables [ip]=iproute2 [losetup]=util-linux [modprobe]=kmod)
  package[find]=findutils package[cmp]=diffutils
  [[ $KUBE_PROXY_MODE != nftables ]] || package[nft]=nftables
  [[ -z $VIRTUAL_IP ]] || package[keepalived]=keepalived
  [[ -z $BUCKET ]] || package[rclone]=rclone package[age]=age
  if ! command -v apt-get; then
    install=dnf_install
    package[ip]=iproute
    grep -q platform:el8 /etc/os-release || package[iptables]=iptables-nft
  elif grep -qs Y /sys/module/apparmor/parameters/enabled && [[ -d /sys/kernel/security/apparmor ]]; then
    package[apparmor_parser]=apparmor
  fi
  for tool in "${!package[@]}"; do command -v "$tool" || missing+=("${package[$tool]}"); done
  command -v update-ca-certificates update-ca-trust || missing+=(ca-certificates)
  ((${#missing[@]})) || return 0
  command -v apt-get dnf || die "the machine lacks ${missing[*]} and has neither apt nor dnf. Install them."
  lend_trust
  await 600 "the package manager to install ${missing[*]}" "Install them by hand, or mend the machine's package sources." \
    with_http_proxy "$install" "${missing[@]}"
}

# From release 10, the RHEL family's cloud images leave out the modules for bridges and iptables.
install_extra_modules() { command -v dnf && with_http_proxy dnf_install "kernel-modules-extra-$(uname -r)"; }

# has_or_gets_module TEST...
has_or_gets_module() { "$@" || { install_extra_modules && "$@"; }; }

# Either may be built into the kernel, so what counts is whether the feature is there afterwards.
set_up_kernel() {
  grep -qw overlay /proc/filesystems || modprobe overlay || die "the kernel has no overlay file system, which containerd needs."
  [[ -d /proc/sys/net/bridge ]] || has_or_gets_module modprobe br_netfilter ||
    die "the kernel has no br_netfilter module, which the pod network needs. Install the distribution's extra modules for $(uname -r), or a newer kernel with them."
  echo 1 >/proc/sys/net/ipv4/ip_forward
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables
  [[ ! -e /proc/sys/net/bridge/bridge-nf-call-ip6tables ]] || echo 1 >/proc/sys/net/bridge/bridge-nf-call-ip6tables
}

# run_user_script FILE WHAT [ARGUMENT]
run_user_script() {
  say "running $2"
  # A daemon that it starts must hold neither our locks nor the connection.
  (
    for descriptor in 3 4 5 "${LOCKS[@]}"; do exec {descriptor}>&-; done
    with_http_proxy limited 3600 bash -e "$1" "${@:3}"
  ) || die "$2 failed with status $?. Mend it and run pulumi up again."
}

run_pre_kubeadm_commands() {
  local script
  for script in "$CONFIG"/pre-kubeadm/*; do run_user_script "$script" "preKubeadmCommands[$((10#${script##*/}))]"; done
}
