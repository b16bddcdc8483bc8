# A Node that was deleted registers again when its kubelet restarts, usually with another range for its pods. flannel and
# the bridge keep the old one, and the pods there reach nothing.

FLANNEL_LEASE=/run/flannel/subnet.env

our_flannel_containers() {
  local pod
  for pod in $(crictl pods -q --state ready --label k8s-app=pulumi-kubeadm-flannel); do crictl ps -q --pod "$pod"; done
}

# bridge_address RANGE: its first address, with the prefix length.
bridge_address() {
  local first=${1%/*}
  echo "${first%.*}.$((${first##*.} + 1))/${1#*/}"
}

# Sets POD_RANGE, and FLANNEL_NOTE to the annotation by which other nodes find this one.
read_pod_range() {
  local answer
  answer=$(kube_once --request-timeout="$(scaled 3)s" get node "$NODE_NAME" \
    -o 'jsonpath={.spec.podCIDR} {.metadata.annotations.flannel\.alpha\.coreos\.com/backend-type}') || return
  read -r POD_RANGE FLANNEL_NOTE <<<"$answer"
  [[ -n $POD_RANGE ]]
}

flannel_knows_range() { [[ -n $FLANNEL_NOTE ]] && grep -qsxF "FLANNEL_SUBNET=$(bridge_address "$POD_RANGE")" "$FLANNEL_LEASE"; }
flannel_has_caught_up() { read_pod_range && flannel_knows_range; }

bridge_is_stale() {
  local addresses
  addresses=$(ip -4 -o address show dev cni0 2>/dev/null) && [[ -n $addresses && $addresses != *" $(bridge_address "$POD_RANGE") "* ]]
}

flannel_has_stale_range() {
  [[ -n $(our_flannel_containers) ]] && read_pod_range || return
  if flannel_knows_range; then bridge_is_stale; else return 0; fi
}

# The kubelet starts them again. The bridge goes last, since it is the sign that this is still to do.
renew_bridge() {
  local pod
  say "restarting the pods, whose addresses are not in the node's range $POD_RANGE"
  for pod in $(crictl pods -q --state ready); do
    [[ $(crictl inspectp -o go-template --template '{{.status.linux.namespaces.options.network}}' "$pod") == POD ]] || continue
    crictl stopp "$pod" || true
  done
  ip link delete cni0
}

# Where the API does not answer, or flannel does not run, there is nothing to go by.
mend_flannel_range() {
  local containers container
  containers=$(our_flannel_containers) || return 0
  [[ -n $containers ]] && read_pod_range || return 0
  if ! flannel_knows_range; then
    for container in $containers; do crictl stop --timeout 5 "$container" || true; done
    wait_for 90 "flannel to take up the node's range $POD_RANGE" flannel_has_caught_up || return 0
  fi
  if bridge_is_stale; then renew_bridge; fi
}
