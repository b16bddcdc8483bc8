# What the steps that run on a node have in common.

# Staging is by name, so that two entries for one machine cannot overwrite each other before that is noticed.
# shellcheck disable=SC2120
use_stage() {
  STAGE=${1:-$STATE/staged/$NODE_NAME}
  PATH=$STAGE/tools/usr/local/bin:$PATH
  export CONTAINERD_SUPPRESS_DEPRECATION_WARNINGS=true CONTAINER_RUNTIME_ENDPOINT=unix:///run/containerd/containerd.sock
}

begin_on_node() {
  begin "$1"
  use_stage
  take_turn node
  require_same_machine
  safe_point
  role_choose_credentials
}

# The oldest settings do not name the folder.
kubelet_pki() { echo "${KUBELET_PKI:-/var/lib/kubelet/pki}"; }
kubelet_certificate() { echo "$(kubelet_pki)/kubelet-$1.pem"; }

# Takes the kubelet's new certificate and key on stdin. The kubelet rotates only what it finds as a link.
use_kubelet_certificate() {
  local pair
  pair=$(kubelet_certificate "client-$(date +%F-%H-%M-%S)")
  write_file "$pair" 600
  ln -sfn "$pair" "$(kubelet_certificate client-current)"
}

run_kubeadm() { limited 1200 kubeadm "$@"; }

# kubeadm wants these folders empty, and so refuses a fresh disk's lost+found and the user's static pods.
# `check_ownership` has looked there for what matters. kubeadm takes no other name beside "all".
folders_waiver() { is_waived all || echo --ignore-preflight-errors=DirAvailable--var-lib-etcd,DirAvailable--etc-kubernetes-manifests; }

# Kubelets from 1.35 refuse a flag that kubeadm gave the earlier ones, and only kubeadm 1.35 removes it.
# kubeadm 1.35.0 in turn fails on a file without flags, so one that our unit gives anyway stands in.
update_kubeadm_flags() {
  local flags=/var/lib/kubelet/kubeadm-flags.env
  [[ -f $flags ]] || return 0
  sed -E 's/ ?--pod-infra-container-image=[^ "]*//; s/^(KUBELET_KUBEADM_ARGS=)" *"$/\1"--hostname-override='"$NODE_NAME"'"/' "$flags" >"$WORK/kubeadm-flags"
  same_text "$WORK/kubeadm-flags" "$flags" || write_file "$flags" 644 <"$WORK/kubeadm-flags"
}

# run_upgrade apply|node ARGUMENT... Where upgrade.yaml is there, kubeadm takes its options only from that, which must then name the patches too.
run_upgrade() {
  local limits=$STAGE/kubeadm$CONFIG/upgrade.yaml
  update_kubeadm_flags
  if [[ -f $limits ]]; then run_kubeadm upgrade "$@" --config "$limits"; else run_kubeadm upgrade "$@" --patches "$CONFIG/patches"; fi
}

# write_discovery USER_YAML: the kubeconfig through which kubeadm finds the cluster and the kubelet asks for its certificate.
write_discovery() {
  printf '%s\n' "apiVersion: v1" "kind: Config" "current-context: join" \
    "clusters: [{name: cluster, cluster: {server: \"https://$API_ENDPOINT\", certificate-authority-data: $(base64 -w0 "$PKI/ca.crt")}}]" \
    "contexts: [{name: join, context: {cluster: cluster, user: join}}]" \
    "users: [{name: join, user: $1}]" | write_file "$STATE/discovery.conf" 600
}
