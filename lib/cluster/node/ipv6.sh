# What a node of a dual-stack cluster needs: an IPv6 address beside its IPv4 one, and a kernel that forwards both.

is_dual_stack() { [[ $POD_SUBNET == *,* ]]; }

device_with() { ip -o address show to "$1" | sed -nE '1s/^[0-9]+: ([^ ]+).*/\1/p'; }

# A temporary address is given up within days.
lasting_ipv6_addresses() { ip -6 -o address show scope global "$@" | sed -nE '/ (temporary|deprecated|dadfailed) /d; s|.* inet6 ([^/ ]+).*|\1|p'; }

# The one that the kubelet has been given.
joined_ipv6() { if has_begun_to_join; then sed -n 's/^NODE_IP=.*,//p' "$CONFIG/node.env" || true; fi; }

# flannel needs both addresses on one interface, so that is where it is looked for. Other pod networks may not.
choose_ipv6_address() {
  local candidates joined place=() within=${WANTED_IPV6:-$NODE_SUBNET_IPV6}
  NODE_IPV6=""
  is_dual_stack && [[ -n $(device_with "$NODE_IP") ]] || return 0
  if [[ -n $FLANNEL_BACKEND || -z $within ]]; then place=(dev "$(device_with "$NODE_IP")"); fi
  candidates=$(lasting_ipv6_addresses "${place[@]}" to "${within:-::/0}" | xargs)
  joined=$(joined_ipv6)
  NODE_IPV6=${candidates%% *}
  if [[ -n $joined ]] && has "$joined" "$candidates"; then NODE_IPV6=$joined; fi
  if [[ -z $NODE_IPV6 ]]; then
    problem "[NodeAddress] the cluster is dual-stack, and the machine has no lasting IPv6 address${within:+ in $within}${place[1]:+ on ${place[1]}, which has $NODE_IP}. It has: $(addresses | xargs)."
  elif [[ $NODE_IPV6 != "${joined:-$NODE_IPV6}" ]]; then
    problem "[NodeAddress] the node joined with $joined and cannot move to $NODE_IPV6. Give it that address back, or remove it in one run and add it in the next."
  fi
}

# Once it forwards, Linux ignores router advertisements unless accept_ra is 2, and the default route would run out.
# Where accept_ra is 0, they are off or a network manager reads them. Slashes allow for a dot in an interface's name.
stage_ipv6_settings() {
  local device
  [[ -n $NODE_IPV6 ]] || return 0
  {
    for device in $({ device_with "$NODE_IPV6" && ip -6 route show proto ra | sed -nE 's/.* dev ([^ ]+).*/\1/p'; } | sort -u); do
      [[ $(<"/proc/sys/net/ipv6/conf/$device/accept_ra") == 0 ]] || echo "net/ipv6/conf/$device/accept_ra = 2"
    done
    printf 'net/ipv6/conf/%s/forwarding = 1\n' default all
  } | stage tools "$IPV6_SETTINGS" 644
}

IPV6_SETTINGS=/etc/sysctl.d/zz-pulumi-kubeadm-ipv6.conf

forward_ipv6() {
  local name value
  [[ -f $IPV6_SETTINGS ]] || return 0
  while read -r name _ value; do echo "$value" >"/proc/sys/$name"; done <"$IPV6_SETTINGS"
}
