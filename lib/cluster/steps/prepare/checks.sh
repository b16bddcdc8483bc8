# What a machine must be before anything on it changes.

# These guard other people's clusters, and cannot be waived.
check_ownership() {
  local trace
  if [[ -n ${MARKER[nonce]:-} && ${MARKER[owner]} != "$OWNER" ]]; then
    problem "[Owner] $HOST belongs to \"${MARKER[owner]}\" as \"${MARKER[name]}\", not to \"$OWNER\". Remove it there first, in a run of its own. If the component was moved or renamed, set owner to \"${MARKER[owner]}\". If that owner is gone, wipe it with: $RESET_COMMAND"
  elif has_begun_to_join; then
    [[ ${MARKER[name]} == "$NODE_NAME" && ${MARKER[role]} == "$ROLE" ]] ||
      problem "[Owner] $HOST is already the ${MARKER[role]} node \"${MARKER[name]}\". List each machine once. To rename or move it, remove it in one run and add it in the next."
  elif [[ $ADOPT == yes && -f /etc/kubernetes/kubelet.conf ]]; then
    MARKER["state"]=adopting
  else
    MARKER["state"]=blank
    for trace in /etc/kubernetes/{kubelet,admin,bootstrap-kubelet}.conf "$PKI/ca.crt" "$MANIFESTS"/{etcd,kube-apiserver}.yaml /var/lib/etcd/member /var/lib/kubelet/pods/*; do
      [[ -e $trace ]] || continue
      problem "[OtherCluster] $HOST has $trace, from a cluster that this package did not make. To manage that cluster, set adopt to true. If it is finished with, run kubeadm reset on the machine."
      break
    done
  fi
}

check_system() {
  [[ -d /run/systemd/system ]] || failed Systemd "the machine does not run systemd."
  case $(uname -m) in
    x86_64) ARCH=amd64 ;;
    aarch64 | arm64) ARCH=arm64 ;;
    *)
      ARCH=amd64
      failed Architecture "the machine is $(uname -m); only amd64 and arm64 are supported."
      ;;
  esac
}

check_size() {
  local megabytes
  [[ $ROLE == control-plane ]] || return 0
  megabytes=$(($(sed -nE 's/^MemTotal: *([0-9]+).*/\1/p' /proc/meminfo) / 1024))
  (($(nproc) >= 2)) || failed NumCPU "a control-plane node needs 2 CPUs, and this has $(nproc)."
  ((megabytes >= 1700)) || failed Mem "a control-plane node needs 1700 MB of memory, and this has $megabytes MB."
}

check_cgroups() {
  if [[ -f /sys/fs/cgroup/cgroup.controllers ]]; then
    grep -qw memory /sys/fs/cgroup/cgroup.controllers ||
      failed Cgroups "the memory cgroup is off. Add cgroup_enable=memory to the kernel's command line and reboot."
  elif [[ $CGROUP_V1_ALLOWED == no ]]; then
    failed Cgroups "the machine uses cgroup v1, which Kubernetes refuses from 1.35. Boot it with systemd.unified_cgroup_hierarchy=1, or set kubelet.config.failCgroupV1 to false and add \"SystemVerification\" to ignorePreflightErrors."
  fi
}

check_ports() {
  local port holder
  for port in "$@"; do
    holder=$(ss -Hltnp "sport = :$port" | sed -E 's/.*users:\(\("([^"]+)".*/\1/; q')
    [[ -z $holder ]] || failed "Port-$port" "port $port is in use by $holder. Stop it."
  done
}

check_leftovers() {
  local trace
  for trace in $(pod_network_files) /var/lib/rancher/{k3s,rke2}/agent /var/lib/k0s /var/snap/microk8s/current; do
    [[ ! -e $trace ]] || failed Leftovers "$trace is left from another cluster or pod network. Remove it."
  done
}

# A member's version may only move as Kubernetes allows. The control plane is checked again against the whole cluster.
check_version() {
  local running
  running=$(readlink /usr/local/bin/kubelet | sed -nE 's|.*/kubelet-([^/]+)/.*|\1|p') || return 0
  if [[ -z $running ]] || is_pending kubelet; then return; fi
  if is_older "$KUBELET_VERSION" "$running"; then
    problem "[Version] the node runs $running, and Kubernetes cannot go back to $KUBELET_VERSION. Set version to $running or later."
  elif [[ $ROLE == control-plane ]] && (($(minor_of "$KUBELET_VERSION") > $(minor_of "$running") + 1)); then
    problem "[Version] the node runs $running, and $KUBELET_VERSION skips a minor version. Go to 1.$(($(minor_of "$running") + 1)) first."
  fi
}

check_docker() {
  local drop_ins=(/etc/systemd/system/containerd.service.d/*.conf)
  [[ ! -e $STATE/applied/containerd ]] || return 0
  if systemctl -q is-active containerd && [[ -n $(limited 10 ctr -n moby tasks list -q) ]]; then
    failed Docker "Docker runs containers here, and its containerd would be replaced and restarted. Stop them, or remove Docker."
  fi
  if ((${#drop_ins[@]})) && grep -q '^ *ExecStart *=' "${drop_ins[@]}"; then
    failed Docker "a file in ${drop_ins[0]%/*} sets ExecStart, and would start another containerd than ours. Remove it."
  fi
}

ufw_lacks_our_rules() {
  local rules
  rules=$(ufw status) && [[ $rules == "Status: active"* && $rules != *"$1"* ]]
}

# The rules are the site's to make: only it knows the zone and the nodes' range. One for the pods' range is taken as
# a sign that they have been made.
check_firewall_for() {
  local pods=$1 nodes=$2
  if firewall-cmd --state; then
    firewall-cmd -q --zone=trusted --query-source="$pods" ||
      failed Firewall "firewalld would block the cluster. Run this there, or in preKubeadmCommands: firewall-cmd --permanent --zone=trusted --add-source=$nodes --add-source=$pods && firewall-cmd --reload."
  elif ufw_lacks_our_rules "$pods"; then
    failed Firewall "ufw would block the cluster. Run this there, or in preKubeadmCommands: ufw allow from $nodes && ufw allow from $pods && ufw route allow from $pods."
  fi
}

check_firewall() {
  check_firewall_for "${POD_SUBNET%,*}" "${NODE_SUBNET:-NODES_CIDR}"
  if is_dual_stack; then check_firewall_for "${POD_SUBNET#*,}" "${NODE_SUBNET_IPV6:-NODES_IPV6_CIDR}"; fi
}

# check_schedule FIELD EVENT
check_schedule() {
  [[ -z $2 ]] || systemd-analyze calendar -- "$2" ||
    problem "etcdBackup.$1 is \"$2\", which is not a systemd calendar event such as daily or *-*-* 03:00."
}

check_host() {
  if [[ $KUBE_PROXY_MODE == nftables ]] && is_older "$(uname -r)" 5.13; then
    failed Kernel "kubeProxyMode nftables needs Linux 5.13, and this is $(uname -r). Use iptables."
  fi
  check_cgroups
  choose_address
  choose_ipv6_address
  check_virtual_ip
  if is_state blank; then
    check_size
    check_ports "${PORTS[@]}"
    check_leftovers
    check_docker
  elif ! is_state adopting; then
    check_version
    check_pod_network_can_change
  fi
  check_subnets
  check_schedule schedule "$BACKUP_SCHEDULE"
  check_schedule proofSchedule "$PROOF_SCHEDULE"
}
