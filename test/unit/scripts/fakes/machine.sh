# shellcheck shell=bash disable=SC2034,SC2317,SC2329
# The machine that a step runs on. Nothing here waits, and what would change a real one is only written down.

mkdir -p "$STATE" "$CONFIG" "$MANIFESTS" "$PKI" "$ROOT"/{run,proc/self}
LOG=$WORK/log
: >"$LOG"
exec 3>/dev/null 4>"$WORK/result"
LOCKS=() IGNORED=() HOST=192.0.2.21 NODE_IP=192.0.2.21 ROLE=worker RESET_COMMAND="npx pulumi-kubeadm reset"
OWNER=shop/pool CLAIM=ours HOLDER=r1 ROUND="" FORMER_CLAIM="" CLUSTER_ID=ours NONCE=nonce-w1 PROXY_URL="" FLANNEL_BACKEND=vxlan
ENCRYPT_SECRETS=no BUCKET="" API_ENDPOINT=api:6443 POD_SUBNET=10.244.0.0/16 SERVICE_SUBNET=10.96.0.0/12
WANTED_IPV6="" NODE_SUBNET_IPV6=""
declare -gA PKI_FILES=()

did() { echo "$*" >>"$WORK/calls"; }
unexpected() { echo "$*" >>"$WORK/unexpected" && return 127; }
command_not_found_handle() { unexpected "$@"; }
refusing_at() { echo "$1" >>"$WORK/places" && "${@:2}"; }

# succeeding, failing and recorded take the names of functions or programs to stand in for.
succeeding() { for _name in "$@"; do eval "$_name() { :; }"; done; }
failing() { for _name in "$@"; do eval "$_name() { return 1; }"; done; }
recorded() { for _name in "$@"; do eval "$_name() { did $_name \"\$@\"; }"; done; }

# printing NAME TEXT
printing() { eval "$1() { echo ${2@Q}; }"; }

# file PATH [TEXT]
file() { mkdir -p "${1%/*}" && echo "${2:-}" >"$1"; }

succeeding begin begin_unlogged lock sync show_journal
recorded wipe_machine reset_kubernetes stop_units remove_pods
failing answers
sleep() { SECONDS=$((SECONDS + 30)); }
timeout() { "${@:2}"; }
# A CA's file holds KEY, or KEY/SERIAL for another certificate of that key.
digest_of_ca() { cat "$PKI/ca.crt"; }
digest_of_ca_key() { cut -d/ -f1 "${1:-$PKI/ca.crt}"; }

# joined NAME [MARKER_KEY VALUE...] makes this machine that member.
joined() {
  NODE_NAME=$1 NODE_IP=$(address_of "$1") NONCE=nonce-$1 ROLE=worker
  [[ $1 != cp* ]] || ROLE=control-plane
  mark nonce "$NONCE" owner "$OWNER" name "$1" role "$ROLE" ip "$NODE_IP" claims "$CLAIM" state member "${@:2}"
  file "$PKI/ca.crt" "$CLUSTER_ID"
  file "$ROOT/etc/kubernetes/kubelet.conf"
}

# cp1 is at 192.0.2.11, and w1 at 192.0.2.21.
address_of() { if [[ $1 == cp* ]]; then echo "192.0.2.1${1: -1}"; else echo "192.0.2.2${1: -1}"; fi; }

end_run() { RUN_END_SIGNS+=(true); }
