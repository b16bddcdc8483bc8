// The scripts that `prepare` runs and then leaves on a node, for the later steps and the timers.
import type { Role } from "../plan/plan";

const WORKER_ONLY = ["membership/nodes", "membership/availability", "steps/converge/room"];

const CONTROL_PLANE_ONLY = [
  ...["etcd/members", "etcd/own-member", "etcd/defragment"],
  ...["backups/backup", "backups/bucket", "backups/proof"],
  ...["static-pods/manifests", "static-pods/restarts", "static-pods/new-kubelet", "static-pods/stored-data"],
  ...["certificates/control-plane", "certificates/kubelet-serving"],
  ...["keys/authority", "keys/bundles", "keys/installation", "steps/keys/on-member"],
  ...["steps/prepare/first-aid", "steps/init/init", "steps/converge/upgrade"],
];

export function nodeScripts(role: Role): string[] {
  return [
    ...["node/session", "node/file-groups", "node/trust", "node/host", "node/downloads", "node/images"],
    ...["node/folders", "node/services", "node/install", "node/root-kubeconfig", `node/${role}`],
    ...["endpoint", "loopback", "kubeconfigs", "moving", "retirement", role].map((name) => `endpoint/${name}`),
    ...["node/ipv6", "moves/record", "pod-network/on-node", "pod-network/flannel-range"],
    ...["records/ledger", "membership/drain", "adoption/adoption", `adoption/${role}`, "keys/kubelet"],
    ...["wipe/reset", "wipe/uninstall", "endpoint/leftovers", "pod-network/leftovers", "add-ons/leftovers"],
    ...["virtual-ip/helper", "virtual-ip/keepalived", "virtual-ip/leftovers", "hardening/etcd-user"],
    ...["steps/prepare/checks", "steps/prepare/address", "steps/prepare/site-checks", "steps/prepare/staging"],
    ...["steps/prepare/prepare", `steps/prepare/${role}`, `steps/join/${role}`],
    ...["steps/converge/converge", "steps/converge/maintenance", `steps/converge/${role}`, "steps/resume/resume"],
    ...(role === "worker" ? WORKER_ONLY : CONTROL_PLANE_ONLY),
  ].map((name) => `cluster/${name}`);
}
