# A wipe runs without the program, so it deals with what any optional add-on may have left on the machine.

VOLUMES=/var/lib/pulumi-kubeadm-volumes
# The comment on the one rule of kube-router that names none of its chains.
POLICY_ACCEPTANCE="rule to explicitly ACCEPT traffic that comply to network policies"

# The machine need not have ipset, but kube-router's image has. Its chains are gone by now, with kube-proxy's.
remove_policy_sets() {
  local image
  image=$(limited 10 ctr -n k8s.io images list -q | grep /kube-router: | sed -n 1p) || return 0
  # shellcheck disable=SC2016
  limited 60 ctr -n k8s.io run --rm --net-host --cap-add CAP_NET_ADMIN "$image" "pulumi-kubeadm-$(random_hex 4)" sh -c \
    'for set in $(ipset list -name | grep -E "^(inet6:)?(KUBE-(SRC|DST)-|kube-router-local-pods)"); do ipset destroy "$set"; done' || true
}

# They may be the only copy of somebody's data.
keep_local_volumes() { rmdir "$VOLUMES" 2>/dev/null || true; }
