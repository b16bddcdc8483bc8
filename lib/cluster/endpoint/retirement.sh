# After a move to another endpoint, the loopback proxy serves the daemons until the last node has moved, which may be in
# another stack's run. So a timer takes it away. That timer does not outlast a reboot, and the next `converge` starts it again.

RETIREMENT=pulumi-kubeadm-retire-proxy

retire_loopback_later() {
  systemctl -q is-active "$RETIREMENT.timer" ||
    systemd-run --quiet --collect --unit "$RETIREMENT" --on-active=15 --on-unit-inactive=15 --timer-property=AccuracySec=1s \
      --property=SyslogLevel=warning --property=LogLevelMax=notice /bin/bash "$STATE/staged/$NODE_NAME/node.sh" retire_loopback
}

# A connection that has ended is listed for a minute more, which covers a client that is just restarting.
loopback_is_still_needed() {
  local note
  if is_pending endpoint; then return 0; fi
  note=$(kube_once get node "$NODE_NAME" -o "jsonpath={.metadata.annotations.$ENDPOINT_NOTE}") || return 0
  [[ -n $note || -n $(ss -Htn state connected "( src $LOOPBACK or dst $LOOPBACK )") ]]
}

# Run by the timer. The stage has the proxy's files again if the edit was undone meanwhile.
retire_loopback() {
  begin retire-proxy
  use_stage
  lock node
  if [[ ! -d $STAGE/proxy ]]; then
    if loopback_is_still_needed; then return; fi
    stop_units "$LOOPBACK_UNIT.service"
    update_group proxy systemctl daemon-reload
    rm -rf "$CONFIG/proxy" "$PROGRAMS"/proxy-*
  fi
  systemctl stop "$RETIREMENT.timer"
}
