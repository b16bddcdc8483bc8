# shellcheck shell=bash disable=SC2034,SC2153,SC1090,SC2317,SC2329
# The program's list, the ledger and the API. Each KEY=VALUE changes a node from a healthy, settled member.

declare -gA NONCE_OF=() ADDRESS_OF=() NAME_AT=() CLUSTER_OF=() PROVIDER_OF=() STAMP_OF=() PREPARED_AT=() DRAIN_DUE=()
declare -gA TAINTS_OF=() TOKEN_OF=() MTU_OF=() OWNED=() ENTRY=() CONTESTED=() IPV6_OF=()
VIRTUAL_IP="" VIRTUAL_IP_USE=() TUNNEL_MTU="" HAS_DNS_SETTINGS=no ABANDONED=() VOLUME_ROWS=()
NODES=() OFFLINE=() COMPONENT=pool MAX_UNAVAILABLE=1 LANES=1 DRAIN_TIMEOUT=600 DRAIN_FORCE=no DELETED_WITH=""
API=$PWD/api API_IS=up LEDGER_IS=there PODS="" EVICTION=allowed
mkdir -p "$API/nodes"

# listed NAME [KEY=VALUE...]: what the program and the facts in state say.
listed() {
  local nonce=nonce-$1 address cluster=$CLUSTER_ID provider="" stamp=settled prepared=2026-06-01T00:00:00Z drain=no ipv6=""
  address=$(address_of "$1")
  local _ "${@:2}"
  unlist "$1"
  NODES+=("$1")
  NONCE_OF[$1]=$nonce ADDRESS_OF[$1]=$address NAME_AT[$address]=$1 CLUSTER_OF[$1]=$cluster PROVIDER_OF[$1]=$provider
  STAMP_OF[$1]=$stamp PREPARED_AT[$1]=$prepared DRAIN_DUE[$1]=$drain TAINTS_OF[$1]="" TOKEN_OF[$1]="" IPV6_OF[$1]=$ipv6
}

unlist() {
  [[ -n ${NONCE_OF[$1]:-} ]] || return 0
  read -ra NODES <<<"$(without "$1" "${NODES[@]}")"
  [[ ${NAME_AT[${ADDRESS_OF[$1]}]:-} != "$1" ]] || unset "NAME_AT[${ADDRESS_OF[$1]}]"
  unset "NONCE_OF[$1]" "ADDRESS_OF[$1]" "STAMP_OF[$1]" "PROVIDER_OF[$1]" "PREPARED_AT[$1]"
}

offline() { unlist "$1" && OFFLINE+=("$1"); }

# entry NAME [KEY=VALUE...]: what the ledger says.
entry() {
  local nonce=nonce-$1 address provider="" stamp=settled
  address=$(address_of "$1")
  local _ "${@:2}"
  OWNED["$1"]=yes
  ENTRY["$1/nonce"]=$nonce ENTRY["$1/address"]=$address ENTRY["$1/provider"]=$provider ENTRY["$1/stamp"]=$stamp
  ENTRY["$1/token"]="" ENTRY["$1/taints"]=""
}

# node NAME [KEY=VALUE...] makes or changes a Node. It is a file, so that a subshell can change it too.
node() {
  [[ -f $API/nodes/$1 ]] ||
    echo "local ready=True network_unavailable=False cordoned= note= version=1.36.8 provider= message= ranges= endpoint= finalizers= address=$(address_of "$1")" >"$API/nodes/$1"
  echo "local _ $(printf '%q ' _ "${@:2}")" >>"$API/nodes/$1"
}

no_node() { rm "$API/nodes/$1"; }

members() {
  local name
  for name in "$@"; do
    listed "$name" && entry "$name" && node "$name"
    [[ $name != cp* ]] || etcd_member "$name"
  done
}

# shellcheck disable=SC2154
print_node() {
  source "$API/nodes/$1"
  case $2 in
    *NetworkUnavailable*) printf '%s ' "$1/$network_unavailable" ;;
    *podCIDRs*) echo "$1|$ranges|$endpoint|$finalizers" ;;
    *'range .items'*) printf '%s\t%s\t%s\n' "$1|uid|2026-01-01T00:00:00Z|$cordoned|$note|$ready|2026-01-01T00:00:00Z|v$version|$address|" "$provider" "$message" ;;
    *pulumi-kubeadm/endpoint*) echo "$endpoint" ;;
    *InternalIP*) echo "$1|$address" ;;
    *unschedulable*) echo "$cordoned" ;;
    *cordoned*) echo "$note" ;;
    *Ready*) echo "$ready" ;;
  esac
}

patch_node() {
  if [[ $2 =~ cordoned\":\"([a-z]+) ]]; then
    node "$1" cordoned=true "note=${BASH_REMATCH[1]}" && did cordon "$1"
  else
    node "$1" cordoned= note= && did uncordon "$1"
  fi
}

# The objects in a file, as "Kind/name".
objects_in() { sed -nE 's/.*"kind":"([A-Za-z]+)",("type":"[^"]*",)?"metadata":\{("namespace":"[^"]*",)?"name":"([^"]+)".*/\1\/\4/p' "$1" | xargs; }

# annotate_nodes annotate node|nodes NAME...|--all [--overwrite] KEY=VALUE|KEY-
annotate_nodes() {
  local name change=${*: -1}
  for name in "$API"/nodes/*; do
    name=${name##*/}
    has --all "$@" || has "$name" "$@" || continue
    if [[ $change == *=* ]]; then node "$name" "endpoint=${change#*=}"; else node "$name" endpoint=; fi
  done
}

write_to_api() {
  [[ $API_IS != full ]] || { echo "etcdserver: mvcc: database space exceeded" >&2 && return 1; }
  case $* in
    "annotate node"*) annotate_nodes "$@" ;;
    annotate*) echo "${*: -1}" | cut -d= -f2 >"$API/turn" ;;
    "patch node"*) patch_node "$3" "$5" ;;
    *" -f "*) [[ $* =~ -f\ ([^ ]+) ]] && did "$1" "$(objects_in "${BASH_REMATCH[1]}")" ;;
    *) did "$@" ;;
  esac
}

kube_once() {
  local name
  [[ $API_IS != down ]] || return 1
  [[ $1 != --request-timeout* ]] || shift
  case $* in
    "get --raw /readyz") ;;
    "get nodes"*) for name in "$API"/nodes/*; do print_node "${name##*/}" "$*"; done ;;
    "get node "*) if [[ -f $API/nodes/$3 ]]; then print_node "$3" "$*"; else [[ $* == *--ignore-not-found* ]]; fi ;;
    "get configmap"*pulumi-kubeadm/turn*) [[ $LEDGER_IS != there ]] || echo "7 $(cat "$API/turn" 2>/dev/null)" ;;
    "get configmap"*pulumi-kubeadm-move*) cat "$API/move" 2>/dev/null || true ;;
    "patch configmap"*pulumi-kubeadm-move*) for name in "${!MOVE[@]}"; do [[ -z ${MOVE[$name]} ]] || echo "$name ${MOVE[$name]}"; done >"$API/move" ;;
    "get servicecidr"*) echo "${SERVICE_RANGES:-10.96.0.0/12}" ;;
    "get configmap kube-proxy"*) echo "server: https://${KUBE_PROXY_USES:-$API_ENDPOINT}" ;;
    "get persistentvolumes"*) printf '%s\n' "${VOLUME_ROWS[@]}" ;;
    "get endpoints"*) address_of cp1 ;;
    "get pods"*) printf %s "$PODS" ;;
    "get validatingadmissionpolicybindings"*) printf 'validatingadmissionpolicybinding.admissionregistration.k8s.io/%s\n' "${FENCES[@]}" ;;
    "create --raw"*eviction*) cat >/dev/null && echo "$EVICTION" && [[ $EVICTION == allowed ]] ;;
    annotate* | apply* | delete* | patch*) write_to_api "$@" ;;
    logs*) ;;
    *) unexpected kubectl "$@" ;;
  esac
}

# `entry` has filled the arrays. A test of the reader itself calls `read_stored_ledgers`.
if declare -F read_ledgers >/dev/null; then eval "read_stored_ledgers() $(declare -f read_ledgers | tail -n +2)"; fi
succeeding read_ledgers

# moving KEY VALUE...: what the record of the move says.
moving() {
  printf '%s %s\n' format 1 "$@" >>"$API/move"
  read_move
}

later_run_opens_ledger() { echo later >"$API/turn"; }
