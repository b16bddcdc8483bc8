# The address at which a node reaches the API. The steps call only the functions here, and each of these asks which kind
# of endpoint the cluster has. The loopback proxy runs on the node. The user's own endpoint needs nothing there.

# What can be done before the node has the cluster's CA.
stage_endpoint() { if uses_loopback; then unpack_loopback; fi; }

# set_api_servers ADDRESS... records the control-plane nodes.
set_api_servers() {
  printf '%s\n' "$@" | sort -u | write_file "$STATE/backends" 600
  if uses_loopback; then reload_loopback; fi
}

# start_endpoint [ADDRESS...]
start_endpoint() {
  if (($#)); then set_api_servers "$@"; fi
  if uses_loopback; then
    start_loopback
  elif loopback_is_installed; then
    retire_loopback_later
  fi
}

# After a change to the cluster's CAs.
trust_in_endpoint() { if uses_loopback || loopback_is_installed; then trust_in_loopback; fi; }

endpoint_units() { if uses_loopback; then echo "$LOOPBACK_UNIT"; fi; }
endpoint_folders() { echo "$PROXY_ROOT/" && loopback_folder_in_use; }
endpoint_has_image() { loopback_has_unpacked "$1"; }

endpoint_advice() {
  if uses_loopback; then
    echo "Check that this machine reaches port 6443 on the control-plane nodes."
  else
    echo "Check that controlPlaneEndpoint resolves on this machine and leads to port 6443 of the control-plane nodes."
  fi
}

api_answers() { safe_point && curl -sS -m "$(scaled 5)" --cacert "$PKI/ca.crt" -o /dev/null "https://$API_ENDPOINT/livez"; }

# To a machine whose clock is far off, the API's certificate is not valid.
api_answers_or_clock_is_off() { api_answers || { ! is_waived Clock && clock_is_off; }; }

await_api() {
  await 120 "the API at $API_ENDPOINT" "$(endpoint_advice)" api_answers_or_clock_is_off
  check_clock
  stop_on_problems
}
