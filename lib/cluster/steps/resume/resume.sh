# Follows `converge` where there is maintenance, because a reboot ends that step's connection.

step_resume() {
  begin_on_node resume
  is_state member || return 0
  [[ ! -f $STATE/rebooting || $(<"$STATE/rebooting") != "$(boot_id) "* ]] ||
    die "the machine has not rebooted. Reboot it, and run pulumi up again."
  note_reboot
  return_to_service
}
