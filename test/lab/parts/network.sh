# shellcheck shell=bash
# The lab's own network namespace, which has no route out, and the servers in it.

in_network() { nsenter --net="/run/netns/$NETWORK" "$@"; }

# serve NAME COMMAND...
serve() {
  local name=$1
  shift
  in_network setsid --fork "$@" </dev/null &>"$RUN/$name.log"
}

listens() { in_network bash -c "exec 3<>/dev/tcp/$1/$2"; }

make_keys() {
  local names key=(-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 365)
  names=$(printf ',DNS:%s' "${UPSTREAM_HOSTS[@]}")
  openssl req -x509 "${key[@]}" -subj /CN=lab-ca -keyout "$RUN/ca.key" -out "$RUN/ca.crt" 2>/dev/null
  openssl req -x509 "${key[@]}" -subj /CN=upstream -CA "$RUN/ca.crt" -CAkey "$RUN/ca.key" -addext basicConstraints=CA:false \
    -addext "subjectAltName=${names#,}" -keyout "$RUN/upstream.key" -out "$RUN/upstream.crt" 2>/dev/null
  ssh-keygen -q -t ed25519 -N '' -C lab -f "$RUN/id"
  printf '127.0.0.1 localhost\n%s %s\n' "$GATEWAY" "${UPSTREAM_HOSTS[*]}" >"$RUN/hosts"
}

start_network() {
  mkdir -p "$RUN/machines" "$CACHE/registry"
  chmod 700 "$RUN"
  [[ -f $RUN/hosts ]] || make_keys
  if [[ ! -e /run/netns/$NETWORK ]]; then
    ip netns add "$NETWORK"
    ip -n "$NETWORK" -batch - <<COMMANDS
link set lo up
link add br0 address 02:00:00:00:00:01 type bridge
address add $GATEWAY/24 dev br0
link set br0 up
COMMANDS
    if [[ -n ${LAB_IPV6:-} ]]; then ip -n "$NETWORK" address add "${IPV6_PREFIX}1/64" dev br0 nodad; fi
  fi
  jq -n --arg root "$CACHE/registry" '{version: "0.1", log: {level: "error", accesslog: {disabled: true}},
    storage: {filesystem: {rootdirectory: $root}}, http: {addr: "127.0.0.1:5000"}}' >"$RUN/registry.json"
  listens 127.0.0.1 5000 2>/dev/null || serve registry docker-registry serve "$RUN/registry.json"
  listens "$GATEWAY" 443 2>/dev/null || serve upstream node "$LAB_SOURCE/upstream.mjs" "$RUN" "$GATEWAY"
  await 60 "the registry" listens 127.0.0.1 5000
  await 60 "the mirror" listens "$GATEWAY" 443
}

# Only the lab starts processes in its namespace.
stop_network() {
  [[ -e /run/netns/$NETWORK ]] || return 0
  ip netns pids "$NETWORK" | xargs -r kill -KILL 2>/dev/null || true
  ip netns delete "$NETWORK"
}
