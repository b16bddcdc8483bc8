# Runs in flannel's image, on a node's network, once flannel has restarted with other settings. flannel leaves its old
# device and routes behind, and running pods keep their MTU.
set -eu
# shellcheck source=/dev/null
. /run/flannel/subnet.env
uses() { grep -q "\"Type\":\"$1\"" /etc/kube-flannel/net-conf.json; }
has_link() { [ -e "/sys/class/net/$1" ]; }

delete_links() {
  for link in "$@"; do
    if has_link "$link"; then ip link delete "$link"; fi
  done
}

# delete_routes -4|-6 RANGE
delete_routes() { for range in $(ip "$1" route show root "$2" | grep ' via ' | cut -d' ' -f1); do ip "$1" route delete "$range"; done; }

uses vxlan || delete_links flannel.1 flannel-v6.1
uses wireguard || delete_links flannel-wg flannel-wg-v6
# WireGuard has one route for all nodes, which host-gw's routes to each would outrank.
if uses wireguard; then
  delete_routes -4 "$FLANNEL_NETWORK"
  [ -z "${FLANNEL_IPV6_NETWORK:-}" ] || delete_routes -6 "$FLANNEL_IPV6_NETWORK"
fi

# Both ends of each pod's cable. A pod may end meanwhile.
for pod in /host/netns/*; do
  peer=$(nsenter "--net=$pod" ip -o link show eth0 | sed -nE 's/.*eth0@if([0-9]+):.*/\1/p')
  port=$(ip -o link show | sed -nE "s/^$peer: ([^@:]+).* master cni0 .*/\\1/p")
  if [ -n "$port" ]; then
    nsenter "--net=$pod" ip link set eth0 mtu "$FLANNEL_MTU" && ip link set "$port" mtu "$FLANNEL_MTU" || ! has_link "$port" || exit 1
  fi
done
for link in cni0 flannel.1; do
  if has_link "$link"; then ip link set "$link" mtu "$FLANNEL_MTU"; fi
done
