# What `pulumi-kubeadm status --network` asks of one control-plane member: the network proof, on the nodes of all components.

step_prove_network() {
  local name text
  begin_on_member network
  lock network
  use_own_api
  await 30 "the API server here to be ready" "See crictl ps -a." api_is_ready
  OWNER=${MARKER[owner]}
  read_ledgers
  read_nodes
  read_daemons
  mapfile -t NODES < <(printf '%s\n' "${!OWNED[@]}" "${!OTHER_OWNER[@]}" | sort)
  declare -gA PAUSE_OF=()
  PROBE_SET=status
  prove_network "${NODES[@]}"
  while read -r name text; do report fault "$name: ${text^}"; done <"$WORK/faults"
  report_doubts
}
