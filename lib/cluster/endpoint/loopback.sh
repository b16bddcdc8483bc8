# The loopback proxy: HAProxy, run by systemd from a copy of its image, so that it needs neither the kubelet nor containerd.

LOOPBACK_UNIT=pulumi-kubeadm-proxy

uses_loopback() { [[ -n $PROXY_IMAGE ]]; }
loopback_is_installed() { [[ -n $(applied_paths proxy) ]]; }
loopback_folder_in_use() { sed -n 's|^RootDirectory=\(.*\)|\1/|p' "/etc/systemd/system/$LOOPBACK_UNIT.service" 2>/dev/null || true; }

# The proxy runs from the unpacked copy, so the kubelet may collect its image for good.
loopback_has_unpacked() { [[ $1 == "$PROXY_IMAGE" && -d $PROXY_ROOT ]]; }

unpack_loopback() {
  local root=$PROXY_ROOT
  [[ ! -d $root ]] || return 0
  mkdir -p "$WORK/image"
  rm -rf "$root.part"
  ctr -n k8s.io images mount "$PROXY_IMAGE" "$WORK/image"
  # Not cp -a: systemd may not run a file with the snapshot's SELinux label.
  cp -dR --preserve=mode,ownership,timestamps "$WORK/image" "$root.part" || { umount "$WORK/image" && return 1; }
  ctr -n k8s.io images unmount --rm "$WORK/image"
  mkdir -p "$root.part/etc/haproxy"
  sync -f "$root.part"
  mv "$root.part" "$root"
}

# Writes the addresses in $STATE/backends as HAProxy's servers. True if that changed them.
write_backends() {
  local address
  {
    echo "backend api from api-servers"
    while read -r address; do echo "server $address $(url_host "$address"):6443"; done <"$STATE/backends"
  } >"$WORK/backends.cfg"
  ! same_text "$WORK/backends.cfg" "$CONFIG/proxy/backends.cfg" && write_file "$CONFIG/proxy/backends.cfg" 644 <"$WORK/backends.cfg"
}

reload_loopback() {
  if write_backends; then systemctl try-reload-or-restart "$LOOPBACK_UNIT" 2>/dev/null || true; fi
}

copy_ca_to_loopback() { same_text "$PKI/ca.crt" "$CONFIG/proxy/ca.crt" || write_file "$CONFIG/proxy/ca.crt" 644 <"$PKI/ca.crt"; }

trust_in_loopback() {
  copy_ca_to_loopback
  systemctl try-reload-or-restart "$LOOPBACK_UNIT"
}

start_loopback() {
  unpack_loopback
  copy_ca_to_loopback
  write_backends || true
  if differs proxy; then
    apply_group proxy
    restart_unit "$LOOPBACK_UNIT" || true
  fi
  systemctl enable -q --now "$LOOPBACK_UNIT" || true
  within 30 answers 127.0.0.1 "$API_PORT" || undo_loopback
  if is_pending proxy; then commit_group proxy; fi
}

# Without its loopback proxy a node cannot reach the API, and so could not drain itself for the edit that mends it.
undo_loopback() {
  local outcome=""
  show_journal "$LOOPBACK_UNIT"
  if [[ -s $STATE/previous/proxy/list ]]; then
    roll_back_group proxy
    restart_unit "$LOOPBACK_UNIT" || true
    outcome=" The change was rolled back on this node."
  fi
  die "the loopback proxy does not listen on 127.0.0.1:$API_PORT.$outcome"
}

# Run by a timer. The Endpoints hold only the API servers that are up, so an address that is missing from them is kept:
# it may be the first to come back after a power cut. Only the sixteen seen last are remembered.
follow_api_servers() {
  local live known
  begin backends
  live=$(kube_once get endpoints kubernetes -n default -o 'jsonpath={range .subsets[*].addresses[*]}{.ip}{"\n"}{end}')
  [[ -n $live ]] && grep -qvxFf "$STATE/backends" <<<"$live" || return 0
  mapfile -t known < <(echo "$live" && grep -vxFf <(echo "$live") "$STATE/backends")
  set_api_servers "${known[@]:0:16}"
}
