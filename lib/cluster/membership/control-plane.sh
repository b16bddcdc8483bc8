# How control-plane members leave. worker.sh has the same role_ functions.

# After a restore, the etcd member at a departed machine's address may be the one on which this step runs.
role_take_out() {
  [[ ${ENTRY[$1/address]} == "${MARKER[ip]}" ]] || remove_member "${ENTRY[$1/address]}"
  delete_nodes "$1"
}

# role_remove_dead NAME..., in turn.
role_remove_dead() {
  local name
  for name in "$@"; do
    safe_point
    role_take_out "$name"
    forget_nodes "$name"
  done
}

role_choose_batch() { BATCH=("$1"); }
