# Starts a new cluster's add-ons beside its joins. From then on `settle` keeps them.

step_network() {
  begin_on_cluster network
  open_ledger
  [[ -z ${LEDGER[add-ons]:-} ]] || return 0
  update_add_ons
  # With two joins to go there is time for CoreDNS too.
  [[ $INSTALLS_POD_NETWORK == yes ]] && ((${#NODES[@]} > 2)) || return 0
  while ((SECONDS < 30)); do
    sleep 2
    read_nodes
    if dns_can_spread; then
      update_dns
      return
    fi
  done
}
