# Runs in kube-router's image, on a node's network, and removes kube-router's chains and ipsets.
# kube-router's own --cleanup-config would also empty the node's IPVS table.
set -eu
ours='KUBE-(ROUTER|NWPLCY|POD-FW)-'
for tool in iptables ip6tables; do
  # A kernel without IPv6 has no rules of it.
  rules=$("$tool" -w 30 -S) || [ "$tool" = ip6tables ]
  echo "$rules" | grep -qE "$ours" || continue
  {
    echo '*filter'
    echo "$rules" | sed -nE "/^-A $ours/d; /-j $ours|--comment \"rule to explicitly ACCEPT traffic that comply to network policies\"/s/^-A/-D/p"
    echo "$rules" | sed -nE "/^-N $ours/s/^-N/-F/p"
    echo "$rules" | sed -nE "/^-N $ours/s/^-N/-X/p"
    echo COMMIT
  } | "$tool-restore" -w 30 --noflush
done
for set in $(ipset list -name | grep -E '^(inet6:)?(KUBE-(SRC|DST)-|kube-router-local-pods)'); do ipset destroy "$set"; done
