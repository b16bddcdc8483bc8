# The bootstrap tokens with which workers join. `prepare` makes them, and `settle` revokes them.

# Cached facts repeat a token long after it was used.
token_is_fresh() { [[ -n ${TOKEN_OF[$1]} && ${TOKEN_OF[$1]%.*} != "${ENTRY[$1/token]:-}" ]]; }

token_secret() {
  printf '{"apiVersion":"v1","kind":"Secret","type":"bootstrap.kubernetes.io/token","metadata":{"namespace":"kube-system","name":"bootstrap-token-%s",' "${1%.*}"
  printf '"labels":{"pulumi-kubeadm/token":"%s"}},"stringData":{"token-id":"%s","token-secret":"%s","usage-bootstrap-authentication":"true",' "$2" "${1%.*}" "${1#*.}"
  printf '"auth-extra-groups":"system:bootstrappers:kubeadm:default-node-token"}}\n'
}

register_tokens() {
  local name ledger
  ledger=$(ledger_name)
  for name in "${NODES[@]}"; do
    if token_is_fresh "$name"; then token_secret "${TOKEN_OF[$name]}" "$ledger"; fi
  done >"$WORK/tokens.json"
  [[ ! -s $WORK/tokens.json ]] || apply_objects "$WORK/tokens.json"
}

check_tokens_work() {
  local name
  grep -qsE -- '--enable-bootstrap-token-auth=(false|0)$' "$MANIFESTS/kube-apiserver.yaml" || return 0
  for name in "${NODES[@]}"; do
    if token_is_fresh "$name" && ! has_node "$name"; then
      problem "a worker joins with a bootstrap token, and the API server takes none. Remove enable-bootstrap-token-auth from apiServer.extraArgs." "$name"
    fi
  done
}
