# shellcheck shell=bash
# What a Pulumi program needs to use the lab.

# The arguments that the lab needs beyond the product's defaults: its CA, and what a shared kernel cannot do.
describe() {
  local name
  for name in "$@"; do echo "$name $(address_of "$name")"; done |
    jq -Rn --rawfile key "$RUN/id" --rawfile ca "$RUN/ca.crt" --arg older "$OLDER" --arg newer "$NEWER" \
      --arg minors "${EVERY_MINOR[*]}" '{
      hosts: [inputs | split(" ") | {key: .[0], value: .[1]}] | from_entries,
      site: {
        ssh: {user: "ops", privateKey: $key},
        trustedCAs: [$ca],
        kubelet: {config: {failCgroupV1: false}},
        ignorePreflightErrors: ["SystemVerification"],
        containerdConfig: {plugins: {"io.containerd.cri.v1.runtime": {restrict_oom_score_adj: true}}}
      },
      controlPlane: {version: $older, kubeProxyConfig: {conntrack: {maxPerCore: 0}}},
      versions: [$older, $newer],
      everyMinor: $minors | split(" ")
    }'
}

# The real command plugin where it is installed, else the stand-in.
command_plugin() {
  local installed
  for installed in "$(command -v pulumi-resource-command)" "$HOME"/.pulumi/plugins/resource-command-v*/pulumi-resource-command; do
    if [[ -x $installed ]]; then
      echo "$installed"
      return
    fi
  done
  echo "$LAB_SOURCE/command-stand-in/pulumi-resource-command"
}

run_in_lab() {
  local plugin
  [[ -e /run/netns/$NETWORK ]] || die "the lab is not up"
  plugin=$(command_plugin)
  [[ $* != *pulumi* ]] || say "command plugin: $plugin"
  mkdir -p "$RUN/state"
  cd "${INIT_CWD:-.}" || return
  unset SSH_AUTH_SOCK {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
  export PATH=${LAB_TOOLS:+$LAB_TOOLS:}$RUN/bin:${plugin%/*}:$PATH LAB_FOLDER=$RUN NODE_EXTRA_CA_CERTS=$RUN/ca.crt CURL_CA_BUNDLE=$RUN/ca.crt
  # The backend's metadata files are not written atomically, so a killed pulumi could leave one empty.
  export PULUMI_HOME=$RUN/pulumi PULUMI_BACKEND_URL="file://$RUN/state?metadata=skip" PULUMI_CONFIG_PASSPHRASE=lab
  export PULUMI_SKIP_UPDATE_CHECK=true PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true
  # shellcheck disable=SC2016
  exec nsenter --net="/run/netns/$NETWORK" unshare --mount sh -c 'mount --bind "$LAB_FOLDER/hosts" /etc/hosts && exec "$@"' lab "$@"
}
