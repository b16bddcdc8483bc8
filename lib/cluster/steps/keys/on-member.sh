# What the control plane's `keys` asks of each member. ../../keys/rotation.ts decides the order.

step_read_keys() {
  local address
  begin_on_node keys
  put_new_keys_in_place
  report_pki "$PKI"
  [[ -z $(pending_static_pods) ]] || report pending yes
  read_members || return 0
  for address in "${!MEMBER_ID[@]}"; do report member "$address"; done
}

step_begin_rotation() {
  begin_on_node keys
  [[ $WANTS_AUTHORITIES == no ]] || make_authorities "$WORK/authorities"
  take_backup before-rotation 3
  report_pki "$WORK/authorities"
}

step_install_keys() {
  begin_on_node keys
  say "$PHASE"
  install_keys
}
