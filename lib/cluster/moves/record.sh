# A move is a change that each node makes in its own component's run, and that the cluster's daemons make once the last
# node has. The ConfigMap below says how far it has come. Format 1 has the keys
#   format
#   kind           "endpoint" or "ipv6" while a move is under way
#   to, from       the endpoint, and the earlier ones, whose names stay in the API server's certificate
#   daemons        the endpoint that the daemons use meanwhile
#   objects.NAME   in base64, what the daemon NAME is to become, as the control plane's `settle` has left it
#   planned        "yes" once that step has left all that the move needs
#   range.NODE     the IPv6 range that a Node is to get
#   node.NODE      in base64, a Node that is being made again

MOVE_RECORD=pulumi-kubeadm-move
# On each Node while the endpoint moves: the one that it uses, or "moving".
ENDPOINT_NOTE=pulumi-kubeadm/endpoint
declare -gA MOVE=()

read_move() {
  local rows key value
  # shellcheck disable=SC2016
  rows=$(kube get configmap -n kube-system "$MOVE_RECORD" --ignore-not-found -o \
    'go-template={{range $key, $value := .data}}{{$key}} {{$value}}{{"\n"}}{{end}}') || return
  MOVE=()
  while read -r key value; do
    [[ -z $key ]] || MOVE[$key]=$value
  done <<<"$rows"
  [[ ${MOVE[format]:-1} == 1 ]] || die "the ConfigMap $MOVE_RECORD has format ${MOVE[format]}, which this version of pulumi-kubeadm cannot read. Update the package."
}

is_moving() { [[ ${MOVE[kind]:-} == "$1" ]]; }

# note_move KEY VALUE... An empty value takes the key out. Steps of several components write, each only its own keys.
note_move() {
  local data='"format":"1"'
  if [[ -z ${MOVE[format]:-} ]]; then
    printf '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"namespace":"kube-system","name":"%s"}}' "$MOVE_RECORD" >"$WORK/move.json"
    apply_objects "$WORK/move.json"
    MOVE["format"]=1
  fi
  while (($#)); do
    MOVE["$1"]=$2
    if [[ -n $2 ]]; then data+=",\"$1\":$(json_text "$2")"; else data+=",\"$1\":null"; fi
    shift 2
  done
  printf '{"data":{%s}}' "$data" >"$WORK/move.json"
  kube patch configmap -n kube-system "$MOVE_RECORD" --type merge --patch-file "$WORK/move.json"
}

# end_move [COMMAND] gives that, or `note_move`, the keys to take out.
# shellcheck disable=SC2120
end_move() {
  local key changes=(kind "" daemons "" planned "")
  for key in "${!MOVE[@]}"; do
    if [[ $key == @(objects|range).* ]]; then changes+=("$key" ""); fi
  done
  "${1:-note_move}" "${changes[@]}"
}
