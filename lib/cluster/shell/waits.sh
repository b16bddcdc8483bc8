# Every wait has a limit. The limits in these scripts are for an ordinary machine, and timeoutFactor multiplies them all.

# A wipe runs from state alone, and finds the factor where `prepare` left it.
TIMEOUT_FACTOR=${TIMEOUT_FACTOR:-$(cat "$STATE/timeout-factor" 2>/dev/null || echo 1)}

scaled() { echo $(($1 * TIMEOUT_FACTOR)); }

# If the step fails after this, its explanation names timeoutFactor.
note_limit_ran_out() { : >"$WORK/limit-ran-out"; }

# limited SECONDS PROGRAM... ends the program when its time is up.
limited() {
  local status=0
  timeout $(($1 * TIMEOUT_FACTOR)) "${@:2}" || status=$?
  ((status != 124 || $1 < 30)) || note_limit_ran_out
  return "$status"
}

# within SECONDS COMMAND...: true once the command is. Only the last attempt's errors reach the log.
# Waits of less than 30 s are questions, to which "no" is an ordinary answer.
within() {
  local limit=$1 end=$((SECONDS + $1 * TIMEOUT_FACTOR)) errors=$WORK/attempt-$BASHPID
  shift
  until "$@" 2>"$errors"; do
    if ((SECONDS >= end)); then
      cat "$errors" >&2
      ((limit < 30)) || note_limit_ran_out
      return 1
    fi
    sleep 0.5
  done
}

# wait_for SECONDS WHAT COMMAND... is `within`, and tells the user.
wait_for() {
  say "waiting up to $(scaled "$1") s for $2"
  within "$1" "${@:3}"
}

# await SECONDS WHAT ADVICE COMMAND... fails the step when the time is up.
await() {
  local limit=$1 what=$2 advice=$3
  shift 3
  if "$@" 2>/dev/null; then return; fi
  wait_for "$limit" "$what" "$@" || die "gave up after $(scaled "$limit") s waiting for $what. $advice"
}
