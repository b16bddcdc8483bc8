# What `converge` does on a worker alone. control-plane.sh has the same role_ functions.

# A worker's `join` comes before its `converge`.
role_leaves_it_to_join() { false; }

# All else may need the API, and the old endpoint may be lost.
role_reach_api() { follow_endpoint; }

role_plan() { :; }

role_drain() {
  set_pending drain
  await_room
  drain "$NODE_NAME"
}

role_update() {
  update_group files true
  update_group kubeadm true
}

role_replace_kubelet() { replace_kubelet; }

role_await_health() { :; }
