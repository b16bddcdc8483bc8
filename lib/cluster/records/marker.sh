# The marker says whose machine this is. Format 1 is lines of key=value:
#   nonce    random, written once: the machine's identity
#   owner, name, role, ip
#   claims   the components whose deletion may wipe it, as claims.sh describes them
#   state    blank, initializing, joining, adopting, member or wiping

declare -gA MARKER=()

read_marker() {
  local line
  MARKER=([state]=blank)
  [[ -f $STATE/marker ]] || return 0
  while IFS= read -r line; do MARKER[${line%%=*}]=${line#*=}; done <"$STATE/marker"
  [[ ${MARKER[format]:-} == 1 ]] ||
    die "$STATE/marker has format \"${MARKER[format]:-}\", which this version of pulumi-kubeadm cannot read. Update the package."
}

# mark KEY VALUE...
mark() {
  local key
  MARKER[format]=1
  while (($#)); do
    MARKER[$1]=$2
    shift 2
  done
  install -d -m 700 "$STATE"
  for key in "${!MARKER[@]}"; do echo "$key=${MARKER[$key]}"; done | sort | write_file "$STATE/marker" 600
}

is_state() { has "${MARKER[state]}" "$@"; }
has_begun_to_join() { ! is_state blank adopting; }
is_prepared_machine() { [[ ${MARKER[nonce]:-} == "$NONCE" ]] && ! is_state wiping; }

# Later steps run from cached facts, so each makes sure that the address still leads to the machine they describe.
require_same_machine() {
  read_marker
  is_prepared_machine ||
    die "this is not the machine that was prepared: it was wiped or replaced since. Set the node's id, or the component's reconcile, to any new text, and run pulumi up."
  is_state blank || [[ ${MARKER[name]} == "$NODE_NAME" ]] ||
    die "this machine has joined as \"${MARKER[name]}\" in the meantime. List each machine once."
}
