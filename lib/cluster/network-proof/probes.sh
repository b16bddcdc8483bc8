# The pods from which the network is proved. Every node has the pause image and a kubectl, so a probe is that image with
# the node's kubectl mounted in it. `kubectl proxy` is its web server, and `kubectl get --raw` its client. It has no credentials.

PROBE_LABEL=pulumi-kubeadm/probe
PROBE_PORT=8001
declare -gA PROBE_OF=() PROBE=()

# A warning: something could not be proved, which does not show that it is broken.
doubt() { echo "$1" >>"$WORK/doubts"; }

probe_pod() {
  printf '{"apiVersion":"v1","kind":"Pod","metadata":{"namespace":"kube-system","name":"%s","labels":{"%s":"%s"}},' "${PROBE_OF[$1]}" "$PROBE_LABEL" "$PROBE_SET"
  printf '"spec":{"nodeName":"%s","tolerations":[{"operator":"Exists"}],"automountServiceAccountToken":false,"enableServiceLinks":false,' "$1"
  printf '"restartPolicy":"Never","terminationGracePeriodSeconds":1,"activeDeadlineSeconds":%s,' "$(scaled 1800)"
  printf '"dnsConfig":{"options":[{"name":"timeout","value":"%s"}]},' "$(scaled 1)"
  printf '"volumes":[{"name":"kubectl","hostPath":{"path":"/usr/local/bin/kubectl"}}],'
  printf '"containers":[{"name":"probe","image":%s,"imagePullPolicy":"IfNotPresent",' "$(json_text "${PAUSE_OF[$1]:-$PAUSE_IMAGE}")"
  printf '"command":["/kubectl","proxy","--address=0.0.0.0","--port=%s","--api-prefix=/unused/","--www=/dev/shm","--www-prefix=/"],' "$PROBE_PORT"
  printf '"securityContext":{"runAsUser":65535,"allowPrivilegeEscalation":false,"readOnlyRootFilesystem":true,"capabilities":{"drop":["ALL"]}},'
  printf '"volumeMounts":[{"name":"kubectl","mountPath":"/kubectl","readOnly":true}]}]}}\n'
}

# Policies add up, so this one lets the probes through a default-deny and changes nothing for any other pod.
probe_policy() {
  printf '{"apiVersion":"networking.k8s.io/v1","kind":"NetworkPolicy","metadata":{"namespace":"kube-system","name":"%s-probes",' "$PROBE_SET"
  printf '"labels":{"%s":"%s"}},"spec":{"podSelector":{"matchLabels":{"%s":"%s"}},' "$PROBE_LABEL" "$PROBE_SET" "$PROBE_LABEL" "$PROBE_SET"
  printf '"policyTypes":["Ingress","Egress"],"ingress":[{}],"egress":[{}]}}\n'
}

probes_were_refused() { grep -qE 'Forbidden|Invalid|is invalid|denied|calling webhook' "$WORK/probe-errors"; }

apply_probes() {
  kube_once "${APPLY[@]}" "$WORK/probes.json" -o name 2>"$WORK/probe-errors" && return
  probes_were_refused || { cat "$WORK/probe-errors" >&2 && return 1; }
}

# start_probes NODE... is false if the cluster does not allow them. A run that was cut off may have left some.
start_probes() {
  local name run index=0
  run=$(random_hex 3)
  delete_probes pods
  for name in "$@"; do PROBE_OF[$name]=pulumi-kubeadm-probe-$run-$((index++)); done
  {
    probe_policy
    for name in "$@"; do probe_pod "$name"; done
  } >"$WORK/probes.json"
  within 60 apply_probes || die "the cluster took no pods with which to prove the network. Run pulumi up again once the API works."
  probes_were_refused || return 0
  doubt "The network was not proved, because the cluster refuses the pods that do it: $(sed -n 1p "$WORK/probe-errors" | cut -c1-300)"
  return 1
}

# Fills PROBE[NODE/FIELD]. A probe that somebody has deleted has no phase.
read_probes() {
  local rows pod name phase address message
  rows=$(kube get pods -n kube-system -l "$PROBE_LABEL=$PROBE_SET" -o \
    'jsonpath={range .items[*]}{.metadata.name}|{.spec.nodeName}|{.status.phase}|{.status.podIPs[*].ip}|{.status.message}{"\n"}{end}') || return
  PROBE=()
  while IFS='|' read -r pod name phase address message; do
    [[ -n $name && $pod == "${PROBE_OF[$name]:-}" ]] || continue
    [[ $phase != Running || -n $address ]] || phase=Pending
    PROBE[$name/phase]=$phase PROBE[$name/address]=$address PROBE[$name/message]=$message
  done <<<"$rows"
}

probe_is() { [[ ${PROBE[$1/phase]:-} == "$2" ]]; }

probes_have_started() {
  local name
  safe_point
  read_probes || return
  for name in "$@"; do
    if probe_is "$name" Pending; then return 1; fi
  done
}

last_probe_event() {
  kube get events -n kube-system --field-selector "involvedObject.name=${PROBE_OF[$1]},type=Warning" \
    -o 'jsonpath={range .items[*]}{.message}{"\n"}{end}' | tail -n 1 | cut -c1-400
}

# fetch_from NODE SERVER PATH. The client's errors end in "exit code", and those of the way to it do not.
fetch_from() {
  limited 20 kubectl "${KUBE[@]}" --cache-dir="$WORK/kubectl" exec -n kube-system "${PROBE_OF[$1]}" -c probe -- \
    /kubectl --server "$2" --request-timeout="$(scaled 3)s" get --raw "$3" 2>&1
}

# delete_probes pods|networkpolicies [QUERY]
delete_probes() {
  local api=api
  [[ $1 == pods ]] || api=apis/networking.k8s.io
  kube delete --raw "/$api/v1/namespaces/kube-system/$1?labelSelector=$PROBE_LABEL=$PROBE_SET${2:-}" >/dev/null
}

probes_are_gone() { [[ -z $(kube get pods -n kube-system -l "$PROBE_LABEL=$PROBE_SET" -o name) ]]; }

# A node that has gone down never confirms that its probe has stopped.
remove_probes() {
  delete_probes pods
  delete_probes networkpolicies
  within 10 probes_are_gone || delete_probes pods "&gracePeriodSeconds=0"
}
