# The DaemonSets that a node needs before pods work on it, as a step on a control-plane member sees them.

FLANNEL_DAEMON=pulumi-kubeadm-flannel
POLICY_DAEMON=pulumi-kubeadm-policies
DAEMON_SELECTOR="k8s-app in (kube-proxy,$FLANNEL_DAEMON,$POLICY_DAEMON)"

# Sets DAEMONS to those that the cluster has.
read_daemons() { DAEMONS=$(kube get daemonsets -n kube-system -l "$DAEMON_SELECTOR" -o 'jsonpath={.items[*].metadata.labels.k8s-app}'); }

cluster_has_our_pod_network() { has "$FLANNEL_DAEMON" "$DAEMONS"; }

flannel_is_up_on() {
  local name states
  states=$(kube get nodes -o 'jsonpath={range .items[*]}{.metadata.name}/{.status.conditions[?(@.type=="NetworkUnavailable")].status} {end}') || return
  for name in "$@"; do has "$name/False" "$states" || return; done
}

# A new node is Ready a moment before flannel can give its pods addresses. The kubelet would try a pod that starts in that
# moment again only after 10 to 15 s. This merely saves that time, so it does not fail.
let_pod_network_start() {
  if cluster_has_our_pod_network; then within 10 flannel_is_up_on "$@" || true; fi
}

# why_pods_cannot_meet ADDRESS ADDRESS prints the likely cause. The oldest settings of flannel do not name the port.
why_pods_cannot_meet() {
  local settings port=8472
  if ! cluster_has_our_pod_network; then
    echo "Probably a firewall or security group drops the pod network's traffic between $1 and $2. See also the logs of its pods on both."
    return
  fi
  settings=$(kube_once get -n kube-system "configmap/$FLANNEL_DAEMON" -o 'jsonpath={.data.net-conf\.json}') || true
  if [[ $settings =~ Port\":([0-9]+) ]]; then port=${BASH_REMATCH[1]}; fi
  if [[ $settings == *'"host-gw"'* ]]; then
    echo "flannel's host-gw needs $1 and $2 on one subnet, whose network lets packets from pods' addresses through."
  else
    echo "Probably a firewall or security group drops UDP port $port between $1 and $2, or one of the two does not forward pods' traffic."
  fi
}
