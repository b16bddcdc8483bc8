# What a move of the endpoint takes on a control-plane node alone. worker.sh has the same role_ functions.

role_uses_former_endpoint() { [[ $(server_in /etc/kubernetes/admin.conf) != "$API_ENDPOINT" ]]; }

# Only an old kubeadm gave the controller manager and the scheduler the endpoint.
role_follow_endpoint() {
  local name
  for name in controller-manager scheduler; do
    uses_former_endpoint "$name" || continue
    set_pending "kube-$name"
    point_kubeconfig "$name" "$(own_api)"
  done
  for name in super-admin admin; do point_kubeconfig "$name" "$API_ENDPOINT"; done
  restart_in_place
}

# The new endpoint is no use before all members have their certificates, and the old one may be lost.
reach_api_during_move() {
  is_pending endpoint || return 0
  within 10 kube_once --request-timeout="$(scaled 3)s" get --raw /livez || point_kubeconfig admin "$(own_api)"
}

# `kubeadm join` takes its endpoint from here.
publish_endpoint() {
  if is_pending endpoint; then point_config_map kube-public cluster-info kubeconfig "$API_ENDPOINT"; fi
}

# Writes kubeadm's configuration with the names of earlier endpoints among the API server's, and sets KUBEADM_CONFIG to it.
# Pools in other stacks, and kubeconfigs that people hold, may use those for any length of time.
include_former_names() {
  local endpoint
  read_move
  [[ -n ${MOVE[from]:-} ]] || return 0
  while read -r endpoint; do echo "    - \"$(endpoint_host "$endpoint")\""; done < <(tr ' ' '\n' <<<"${MOVE[from]}") >"$WORK/former-names"
  KUBEADM_CONFIG=$WORK/kubeadm-with-names.yaml
  sed -e '/^  certSANs:/{s/ \[\]$//' -e "r $WORK/former-names" -e '}' "$STAGE/kubeadm$CONFIG/kubeadm.yaml" >"$KUBEADM_CONFIG"
}

# For a joining node. kubeadm keeps the certificate that it finds.
issue_certificate_with_former_names() {
  local KUBEADM_CONFIG=""
  include_former_names
  [[ -n $KUBEADM_CONFIG ]] || return 0
  rm -f "$PKI"/apiserver.{crt,key}
  run_kubeadm init phase certs apiserver --config "$KUBEADM_CONFIG"
  add_bridge "$PKI"
}
