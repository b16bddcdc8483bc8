// Whether the cluster's ranges agree with each other, and with the part that each node takes.

import type { Problem } from "../../validation/problems";
import { entriesOf, itemsOf, UNKNOWN, valueAt } from "../../validation/values";
import { NODE_MASK_IPV6 } from "../moves/variables";
import { DEFAULTS } from "../plan/defaults";
import { NODE_MASK, nodeCapacity, type Subnet } from "./networks";

const FLAGS = ["controllerManager", "extraArgs"];
const flagNames = (args: unknown): unknown[] => itemsOf(valueAt(args, FLAGS)).map((flag) => valueAt(flag, ["name"]));

export function familyProblems(args: unknown, pods: Subnet[], services: Subnet[]): Problem[] {
  const [some, more] = [pods, services].sort((a, b) => a.length - b.length) as [Subnet[], Subnet[]];
  const [single, dual] = [some.length === 1 ? some[0] : undefined, more[1]];
  if (dual?.cidr[0].kind() !== "ipv6") return [];
  if (single) {
    const example = single.path[0] === "podSubnet" ? "fd00:10:244::/56" : "fd00:10:96::/112";
    const message = `(${single.shown}) needs an IPv6 range too, since ${dual.path[0]} has one: add a comma and a range such as ${example}`;
    return [{ path: single.path, message }];
  }
  const index = flagNames(args).indexOf("node-cidr-mask-size");
  const message = "is node-cidr-mask-size, which a dual-stack cluster refuses: use node-cidr-mask-size-ipv4";
  return index < 0 ? [] : [{ path: [...FLAGS, index, "name"], message }];
}

export function podRangeProblems(args: unknown, pods: Subnet): Problem[] {
  const mask = nodeMask(args, pods);
  if (mask === undefined) return [];
  const capacity = nodeCapacity(pods, mask);
  // Another pod network may hand out addresses its own way, but kubeadm still wants room for one node.
  const flannel = (valueAt(args, ["podNetwork"]) ?? DEFAULTS.podNetwork) === "flannel";
  const needed = flannel ? Math.max(1, entriesOf(valueAt(args, ["nodes"])).length) : 1;
  const problem = (text: string): Problem[] => [{ path: pods.path, message: `(${pods.shown}) ${text}` }];
  if (capacity > 2 ** 16) return problem(`is too large for a /${mask} a node: use a /${mask - 16} or a smaller range`);
  if (capacity >= needed) return [];
  return problem(`is too small: each node takes a /${mask}, so it has room for ${capacity} of ${needed}`);
}

/** The prefix length of each node's pod range, unless a flag that could set it is unknown. */
function nodeMask(args: unknown, { cidr: [network] }: Subnet): number | undefined {
  const [flags, names, isIPv4] = [valueAt(args, FLAGS), flagNames(args), network.kind() === "ipv4"];
  if (flags === UNKNOWN || names.includes(UNKNOWN)) return undefined;
  const index = names.findLastIndex(
    (name) => (isIPv4 && name === "node-cidr-mask-size") || name === `node-cidr-mask-size-${network.kind()}`,
  );
  if (index < 0) return isIPv4 ? NODE_MASK : NODE_MASK_IPV6;
  const value = valueAt(flags, [index, "value"]);
  return typeof value === "string" && /^\d{1,3}$/.test(value) ? Number(value) : undefined;
}
