// KubeOne's machines, from its manifest and from the output of Terraform, as pkg/terraform in kubermatic/kubeone reads that.

import type { Role } from "../../../cluster/plan/plan";
import type { Args, Machine } from "../draft";
import type { Entry } from "../files/entry";
import { pairsOf, perFamily, taintsOf } from "./common";

/** One host's value, by its key in a manifest. */
type Fields = (key: string) => Entry;

/** Terraform's output has a list for each of these, with an item for each host. */
const LISTS: Record<string, string> = {
  publicAddress: "public_address",
  privateAddress: "private_address",
  ipv6Addresses: "ipv6_addresses",
  hostname: "hostnames",
  sshHostPublicKey: "ssh_hosts_keys",
};
/** It has one value for all hosts under the other keys, most of which only change their case. */
const RENAMED: Record<string, string> = { sshUsername: "ssh_user", bastionHostPublicKey: "bastion_host_key" };

function hostsIn(group: Entry): Fields[] {
  const count = group.at("public_address").items().length || group.at("private_address").items().length;
  return Array.from({ length: count }, (_, index) => (key) => {
    const list = LISTS[key];
    return list ? group.at(list, index) : group.at(RENAMED[key] ?? key.replace(/[A-Z]/g, "_$&").toLowerCase());
  });
}

/** Terraform's control plane takes the place of the manifest's, and its workers are added. */
export function machinesOf(root: Entry, terraform: Entry, isDualStack: boolean): Machine[] {
  const listed = (section: string): Fields[] =>
    root
      .at(section, "hosts")
      .items()
      .map((host) => (key) => host.at(key));
  const group = terraform.at("kubeone_hosts", "value", "control_plane");
  const made = hostsIn(group);
  if (made.length > 0)
    root.at("controlPlane", "hosts").leave("Terraform's output takes the place of these, as in KubeOne.");
  const members = (made.length > 0 ? made : listed("controlPlane")).map((host) =>
    machineOf(host, "control-plane", isDualStack),
  );
  if (group.at("untaint").isOn()) for (const { args } of members) args.taints = [];
  const groups = terraform.at("kubeone_static_workers", "value").entries();
  const workers = [...listed("staticWorkers"), ...groups.flatMap(([, one]) => hostsIn(one))];
  return [...members, ...workers.map((host) => machineOf(host, "worker", isDualStack))];
}

function machineOf(field: Fields, role: Role, isDualStack: boolean): Machine {
  const [outer, inner] = [field("publicAddress").text(), field("privateAddress").text()];
  const user = field("sshUsername").text();
  const privateKey = field("sshPrivateKeyFile").file("keyFile");
  const bastion = field("bastion").text();
  const proxy = bastion && {
    host: bastion,
    port: field("bastionPort").number(),
    user: field("bastionUser").text() ?? user,
    privateKey: field("bastionPrivateKeyFile").file("keyFile") ?? privateKey,
    hostKey: hostKeyOf(field("bastionHostPublicKey")),
  };
  const socket = field("sshAgentSocket");
  const ssh = {
    user,
    port: field("sshPort").number(),
    privateKey,
    agentSocketPath: String(socket.value).startsWith("env:") ? undefined : socket.text(),
    hostKey: hostKeyOf(field("sshHostPublicKey")),
    proxy,
  };
  const ipv6 = isDualStack ? field("ipv6Addresses").at(0).text() : undefined;
  const args = {
    host: outer ?? inner,
    nodeIP: perFamily(inner ?? (ipv6 && outer), ipv6),
    ssh,
    labels: field("labels").textMap(),
    annotations: field("annotations").textMap(),
    taints: field("taints").isGiven ? taintsOf(field("taints")) : undefined,
    kubelet: { config: kubeletConfigOf(field("kubelet")) },
  };
  if (args.taints?.length === 0) field("taints").take();
  return { name: field("hostname").text(), role, args };
}

/** Go reads this field as bytes, so a manifest has it in base64. */
function hostKeyOf(entry: Entry): string | undefined {
  const text = entry.text();
  return text === undefined || text.includes(" ") ? text : Buffer.from(text, "base64").toString().trim();
}

export function kubeletConfigOf(kubelet: Entry): Args {
  // Terraform's output spells maxPods as max_pods, and has one text in place of a map.
  const at = (key: string): Entry =>
    kubelet.at(kubelet.at(key).isGiven ? key : key.replace(/GC|[A-Z]/g, "_$&").toLowerCase());
  const maps = ["systemReserved", "kubeReserved", "evictionHard"].map((key) => {
    const entry = at(key);
    return [key, typeof entry.value === "string" ? pairsOf(entry.text(), /[=<]/) : entry.textMap()];
  });
  const numbers = ["maxPods", "imageGCHighThresholdPercent", "imageGCLowThresholdPercent"];
  return Object.fromEntries([
    ...maps,
    ...numbers.map((key) => [key, at(key).number()]),
    ...["imageMinimumGCAge", "imageMaximumGCAge"].map((key) => [key, at(key).text()]),
  ]);
}
