# Asks a machine's own cluster, with the machine's own credentials, whether it is still part of it.

own_kubeconfig() {
  local file
  for file in /etc/kubernetes/{admin,kubelet}.conf; do
    if [[ -f $file ]]; then echo "$file" && return; fi
  done
}

known_api_servers() { grep -svxF "${MARKER[ip]}" "$STATE/backends" || true; }

# Points KUBE at an API server that answers: the cluster's endpoint, or else any that the machine has heard of.
find_api() {
  local address
  KUBE=(--kubeconfig "$(own_kubeconfig)")
  if kube_once --request-timeout="$(scaled 5)s" get --raw /readyz >/dev/null; then return; fi
  for address in $(known_api_servers); do
    KUBE=(--kubeconfig "$(own_kubeconfig)" --server "https://$(url_host "$address"):6443")
    if kube_once --request-timeout="$(scaled 3)s" get --raw /readyz >/dev/null; then return; fi
  done
  return 1
}

# A Node of this name at another address is the machine that took the name over.
ask_node_list() {
  local found addresses
  found=$(kube_once get node "${MARKER[name]}" --ignore-not-found \
    -o 'jsonpath={.metadata.name}|{.status.addresses[?(@.type=="InternalIP")].address}') || return
  addresses=${found#*|}
  STANDING=out
  [[ -n $found ]] || return 0
  if [[ -z $addresses ]] || has "${MARKER[ip]}" "$addresses"; then STANDING=member; fi
}

ask_etcd() {
  local address serving urls=()
  serving=$(kube_once get endpoints kubernetes -n default -o 'jsonpath={.subsets[*].addresses[*].ip}') || return
  for address in $serving $(known_api_servers); do urls+=("$(etcd_url "$address")"); done
  ETCD_ENDPOINTS=$(IFS=, && echo "${urls[*]}")
  read_members || return
  [[ -z ${MEMBER_ID[${MARKER[ip]}]:-} ]] || STANDING=member
}

ask_cluster() {
  find_api && ask_node_list || return
  [[ ${MARKER[role]} == worker ]] || ask_etcd
}

# Such a machine has nothing with which it could be a Node or an etcd member.
join_never_got_in() { is_state joining && [[ -z $(own_kubeconfig) && ! -d /var/lib/etcd/member ]]; }

# Sets STANDING to "out", "member" or "unknown". Only the cluster's own answer makes a machine that has joined "out".
find_standing() {
  # Nothing joins an unfinished `init`, and a wipe that was cut off had its answer when it began.
  if is_state blank adopting initializing wiping || join_never_got_in; then
    STANDING=out
  elif [[ -z $(own_kubeconfig) ]] || ! within 20 ask_cluster; then
    STANDING=unknown
  fi
}
