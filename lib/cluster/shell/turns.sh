# A step can outlive the `pulumi up` that started it. It then stops at its next safe point, and leaves the rest to later runs.

# Functions that are true once this step's run is over. Other scripts add their own.
RUN_END_SIGNS=()

# process_field PID NUMBER, counted from the field after the command's name: 2 is the parent, 4 the session.
process_field() { sed 's/.*) //' "/proc/$1/stat" | cut -d' ' -f"$2"; }

connection_is_closed() { [[ ! -d /proc/$CONNECTION ]]; }
later_step_is_waiting() { [[ $(tail -n 1 "$TURN_FILE") != "$TURN" ]]; }

# take_turn LOCK [TURN] asks the step that holds the lock to stop, and waits for it. Steps that name one TURN only wait.
take_turn() {
  # sshd starts each command in a session of its own, from a process that ends with the connection.
  CONNECTION=$(process_field "$(process_field $$ 4)" 2) || CONNECTION=self
  TURN=${2:-$(random_hex 8)}
  TURN_FILE=/run/pulumi-kubeadm-$1.turn
  # The file lists the turns since boot. Each is listed once, so a step that comes late cannot renew one that has passed.
  grep -qsxF "$TURN" "$TURN_FILE" || echo "$TURN" >>"$TURN_FILE"
  RUN_END_SIGNS+=(connection_is_closed later_step_is_waiting)
  lock "$1"
  stop_if_disconnected
}

run_is_over() {
  local sign
  for sign in "${RUN_END_SIGNS[@]}"; do
    if "$sign"; then return 0; fi
  done
  return 1
}

stop_step() { die "this step stopped, because its run was cut off or a later one has begun. Run pulumi up again."; }

# For wherever the machine and the cluster can be left as they are.
safe_point() { if run_is_over; then stop_step; fi; }

# For steps that may wait for one machine side by side, as `prepare` does for two entries that turn out to be the same.
stop_if_disconnected() { if connection_is_closed; then stop_step; fi; }
