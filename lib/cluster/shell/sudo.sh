# Comes first in every step, whose whole text the SSH command has put in SCRIPT. sudo gets one try, and never a prompt.
if ((EUID != 0)); then
  if ! REFUSAL=$(LC_ALL=C sudo -n bash -c : 2>&1); then
    case $REFUSAL in
      *"must have a tty"*) REFUSAL=", because sudoers has requiretty. Add the line \"Defaults:$(id -un) !requiretty\"" ;;
      *"command not found"*) REFUSAL=", because sudo is not installed. Install it" ;;
      *"not in the sudoers"* | *"not allowed to"* | *"I'm afraid"*) REFUSAL=", because sudoers does not allow it to run bash. Give it a NOPASSWD rule" ;;
      *"is required"*) REFUSAL=" without a password. Give it a NOPASSWD rule" ;;
      *) REFUSAL=", which says: ${REFUSAL//$'\n'/ }. Mend that" ;;
    esac
    echo "$NODE_NAME: [Sudo] $(id -un) cannot use sudo$REFUSAL, or log in as root." >&2
    exit 1
  fi
  printf %s "$SCRIPT" | sudo -n bash -c "$BASH_EXECUTION_STRING"
  exit
fi
