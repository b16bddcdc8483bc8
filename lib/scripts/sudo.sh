# Comes first in every step, whose whole text the SSH command has put in SCRIPT. sudo gets one try, and never a prompt.
if ((EUID != 0)); then
  if ! sudo -n true; then
    echo "$NODE_NAME: [Sudo] $(id -un) cannot use sudo without a password. Give it a NOPASSWD rule, or log in as root." >&2
    exit 1
  fi
  printf %s "$SCRIPT" | sudo -n bash -c "$BASH_EXECUTION_STRING"
  exit
fi
