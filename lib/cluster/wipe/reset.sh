# Takes Kubernetes off a machine. `kubeadm reset` is not used: it needs the API, and takes a failure to leave etcd for a warning.

KUBERNETES_FOLDERS=(/var/lib/kubelet /var/lib/etcd /var/lib/cni /var/log/pods /var/log/containers)

stop_units() {
  local unit
  for unit in "$@"; do
    systemctl disable "$unit" 2>/dev/null || true
    systemctl stop "$unit" 2>/dev/null || ! systemctl -q is-active "$unit"
  done
}

remove_pods_through_containerd() {
  local id
  [[ -x /usr/local/bin/crictl && -x /usr/local/bin/ctr ]] || return 0
  systemctl -q is-active containerd || systemctl start containerd || return 0
  within 30 crictl info >/dev/null || true
  # A network plugin that needs the API can refuse to let go of a pod. Its processes are ended regardless.
  limited 90 crictl rmp --all --force || true
  for id in $(ctr -n k8s.io tasks list -q); do ctr -n k8s.io tasks delete --force "$id" || true; done
  for id in $(ctr -n k8s.io containers list -q); do ctr -n k8s.io containers delete "$id" || true; done
}

# The process IDs of the shims that watch over Kubernetes' containers. Docker's have another containerd namespace,
# k3s's another socket, and those of a cluster inside a container another process namespace.
kubernetes_shims() {
  local process
  for process in /proc/[0-9]*; do
    [[ $process/ns/pid -ef /proc/self/ns/pid ]] || continue
    grep -qsx containerd-shim "$process/comm" || continue
    grep -qszxF /run/containerd/containerd.sock "$process/cmdline" || continue
    if grep -qszxF k8s.io "$process/cmdline"; then echo "${process#/proc/}"; fi
  done
}

children_of() { grep -lsxE "PPid:\s+$1" /proc/[0-9]*/status | cut -d/ -f3 || true; }

# A process, after all that descend from it.
family_of() {
  local child
  for child in $(children_of "$1"); do family_of "$child"; done
  echo "$1"
}

# Shims and their containers outlive a containerd that does not start. A working one can also lose track of a shim,
# if the kubelet is stopped while it starts a pod.
remove_pods() {
  local shim process
  remove_pods_through_containerd
  for shim in $(kubernetes_shims); do
    for process in $(family_of "$shim"); do kill -KILL "$process" || true; done
  done
}

# Prints them as findmnt does, with blanks and the like as escapes, and the innermost first.
mounts_below() {
  local folder mount path
  folder=$(readlink -f "$1")
  findmnt -rno TARGET | sort -r | while read -r mount; do
    printf -v path %b "$mount"
    if [[ $path == "$folder"/* ]]; then echo "$mount"; fi
  done
}

# empty_folder PATH [FIND_TEST...]. A volume that is still mounted holds somebody's data, so nothing is deleted while one is.
# The folder may be a disk of its own, which keeps its lost+found.
empty_folder() {
  local mount
  [[ -d $1 ]] || return 0
  while read -r mount; do
    mount=$(printf '%b' "$mount")
    limited 30 umount "$mount" || umount --lazy "$mount" || true
  done < <(mounts_below "$1")
  [[ -z $(mounts_below "$1") ]] || die "$(mounts_below "$1" | sed -n 1p) cannot be unmounted, so $1 was not emptied. Unmount it and try again."
  find "$1/" -xdev -mindepth 1 ! -path "$1/lost+found" "${@:2}" -delete
  rmdir "$1" 2>/dev/null || true
}

# The user's own static pods outlast a join that is tried again. A wipe takes them, or the next cluster would run them.
empty_kubernetes_settings() {
  local pod
  if is_state wiping; then
    empty_folder /etc/kubernetes
  else
    for pod in "${STATIC_PODS[@]}"; do rm -f "$MANIFESTS/$pod.yaml"; done
    empty_folder /etc/kubernetes ! -path "$MANIFESTS" ! -path "$MANIFESTS/*"
  fi
}

# A folder that the user chose may hold other things too, so only what the kubelet puts there goes.
empty_chosen_kubelet_folders() {
  local folder name
  if [[ -f $STATE/folders/kubelet ]]; then
    folder=$(<"$STATE/folders/kubelet")
    for name in pods plugins plugins_registry pod-resources; do empty_folder "$folder/$name"; done
    rm -f "$folder"/*_state
  fi
  [[ ! -f $STATE/folders/kubelet-pki ]] || rm -f "$(<"$STATE/folders/kubelet-pki")"/kubelet{.crt,.key,-client-*.pem,-server-*.pem}
}

# Only the chains of kube-proxy, the kubelet and our pod network go. The host's own firewall stays.
remove_rules() {
  local tool table rules ours="(KUBE|$POD_NETWORK_CHAINS)-"
  for tool in iptables ip6tables; do
    for table in filter nat mangle; do
      rules=$("$tool" -w 10 -t "$table" -S 2>/dev/null) || continue
      {
        echo "*$table"
        sed -nE "/^-A $ours/d; /-j $ours|$POLICY_ACCEPTANCE/s/^-A/-D/p" <<<"$rules"
        sed -nE "/^-N $ours/s/^-N/-F/p" <<<"$rules"
        sed -nE "/^-N $ours/s/^-N/-X/p" <<<"$rules"
        echo COMMIT
      } | "$tool-restore" -w 10 --noflush || true
    done
  done
  if command -v nft; then
    nft delete table ip kube-proxy || true
    nft delete table ip6 kube-proxy || true
  fi
}

reset_kubernetes() {
  local folder
  remove_virtual_ip
  stop_units kubelet.service pulumi-kubeadm-{approve,renew,backup,prove,defragment}.timer
  remove_endpoint
  remove_pods
  empty_kubernetes_settings
  empty_chosen_kubelet_folders
  for folder in "${KUBERNETES_FOLDERS[@]}"; do empty_folder "$folder"; done
  rm -f "$STATE"/{backends,discovery.conf}
  remove_pod_network
  remove_rules
  remove_policy_sets
}
