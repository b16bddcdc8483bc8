# A node's part in a move of the endpoint. It has "endpoint" pending from `prepare` until its kubeconfigs name the new one.

staged_endpoint() { sed -n 's/^declare -- API_ENDPOINT="\(.*\)"$/\1/p' "$STATE/staged/$NODE_NAME/node.sh"; }

# For a member's `prepare`, while the last stage is still the one in use.
check_new_endpoint() {
  [[ $(staged_endpoint) != "$API_ENDPOINT" ]] || return 0
  if uses_loopback; then
    loopback_is_installed || check_ports "$API_PORT"
  elif ! wait_for 30 "$API_ENDPOINT to lead to the cluster" leads_to_our_api "$API_ENDPOINT"; then
    problem "[Endpoint] from here, $API_ENDPOINT does not lead to this cluster's API servers. $(endpoint_advice) It must pass TLS through."
  fi
  stop_on_problems
  set_pending endpoint
}

# For a node that was no member of ours when `prepare` saw it, but already had a Node when the move began.
catch_up_with_move() {
  local note
  note=$(kube get node "$NODE_NAME" -o "jsonpath={.metadata.annotations.$ENDPOINT_NOTE}")
  [[ ${note:-$API_ENDPOINT} == "$API_ENDPOINT" ]] || set_pending endpoint
}

server_in() { sed -nE 's|^ *server: "?https://([^"]*)"?$|\1|p' "$1"; }
own_api() { echo "$(url_host "$NODE_IP"):6443"; }

# point_kubeconfig NAME ENDPOINT
point_kubeconfig() {
  local file=/etc/kubernetes/$1.conf
  [[ -f $file && $(server_in "$file") != "$2" ]] || return 0
  with_server "$2" <"$file" >"$WORK/pointed.conf"
  write_file "$file" 600 <"$WORK/pointed.conf"
}

# A member's own programs may ask its own API server, and then need no endpoint.
uses_former_endpoint() { ! has "$(server_in "/etc/kubernetes/$1.conf")" "$API_ENDPOINT" "$(own_api)"; }

move_kubelet() {
  if uses_former_endpoint kubelet; then
    set_pending kubelet-endpoint
    point_kubeconfig kubelet "$API_ENDPOINT"
  fi
  is_pending kubelet-endpoint || return 0
  say "restarting kubelet"
  restart_and_wait kubelet || die "kubelet does not start with the new endpoint. See journalctl -u kubelet, and run pulumi up again."
  clear_pending kubelet-endpoint
}

# Every member has the new name in its certificate by now. Until `settle` has seen the node, its Node says "moving".
follow_endpoint() {
  is_pending endpoint || return 0
  start_endpoint
  await 120 "the API at $API_ENDPOINT" "$(endpoint_advice)" api_answers
  if role_uses_former_endpoint; then
    say "moving to $API_ENDPOINT"
    kube --server "https://$API_ENDPOINT" annotate node "$NODE_NAME" --overwrite "$ENDPOINT_NOTE=moving"
  fi
  move_kubelet
  role_follow_endpoint
  clear_pending endpoint
}
