# Reads the settings that `prepare` has left on a node, as node-settings.ts lists them. The companion command may be newer
# than the package that prepared the node, so it brings all its code and takes only these.

# stored_settings FILE prints the `declare` lines that stand between the scripts and the last line of a node.sh.
stored_settings() { sed -n '/^declare -- NODE_NAME=/,$p' "$1" | sed '$d'; }

# Settings without a version are format 1.
require_known_settings() {
  [[ ${SETTINGS_FORMAT:-1} == 1 ]] && return
  echo "$NODE_NAME: its settings have format $SETTINGS_FORMAT, which this version of pulumi-kubeadm cannot read. Update the package." >&2
  exit 1
}
