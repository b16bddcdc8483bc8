# The user's maintenance script and the reboot after it.

maintenance_is_due() { [[ -n $MAINTENANCE_REVISION && $MAINTENANCE_REVISION != "$(cat "$STATE/maintained")" ]]; }

boot_id() { cat /proc/sys/kernel/random/boot_id; }

# sshd is stopped first, so that the next step's connection can only reach the machine after it has booted.
reboot_machine() {
  local unit units=()
  say "rebooting"
  echo "$(boot_id) $MAINTENANCE_REVISION" | write_file "$STATE/rebooting" 600
  for unit in {ssh,sshd}.{socket,service}; do
    if systemctl -q is-active "$unit"; then units+=("$unit"); fi
  done
  # In case the reboot does not happen.
  systemd-run --quiet --collect --on-active=300 systemctl start "${units[@]}"
  systemd-run --quiet --collect --on-active=2 --timer-property=AccuracySec=100ms systemctl reboot
  systemctl stop "${units[@]}" || true
}

# Maintenance that ends in a reboot is done once that has happened.
note_reboot() {
  local boot
  [[ -f $STATE/rebooting ]] || return 0
  boot=$(<"$STATE/rebooting")
  [[ $boot == "$(boot_id) "* ]] || echo "${boot#* }" | write_file "$STATE/maintained" 600
  rm "$STATE/rebooting"
}

maintain() {
  maintenance_is_due || return 0
  safe_point
  [[ ! -s $STAGE/maintenance/script ]] || run_user_script "$STAGE/maintenance/script" "the maintenance script"
  if [[ $MAINTENANCE_REBOOT == yes ]]; then
    safe_point
    reboot_machine
    exit 0
  fi
  echo "$MAINTENANCE_REVISION" | write_file "$STATE/maintained" 600
}
