# The DaemonSets that a node needs before pods work on it, as a step on a control-plane member sees them.

FLANNEL_DAEMON=pulumi-kubeadm-flannel
DAEMON_SELECTOR="k8s-app in (kube-proxy,$FLANNEL_DAEMON)"

# Sets DAEMONS to those that the cluster has.
read_daemons() { DAEMONS=$(kube get daemonsets -n kube-system -l "$DAEMON_SELECTOR" -o 'jsonpath={.items[*].metadata.labels.k8s-app}'); }

cluster_has_our_pod_network() { has "$FLANNEL_DAEMON" "$DAEMONS"; }

# why_pods_cannot_meet ADDRESS ADDRESS prints the likely cause.
why_pods_cannot_meet() {
  if cluster_has_our_pod_network; then
    echo "Probably a firewall or security group drops UDP port 8472 between $1 and $2, or one of the two does not forward pods' traffic."
  else
    echo "Probably a firewall or security group drops the pod network's traffic between $1 and $2. See also the logs of its pods on both."
  fi
}
