// What an import has learnt of a cluster, whatever it was read from. project/ turns it into components.

import type { Role } from "../../cluster/plan/plan";
import { isMap } from "../../validation/values";

/** Arguments of a component or a node. A value that is undefined or empty is absent, and any may be a `Lookup`. */
export type Args = Record<string, unknown>;

export interface Machine {
  /** Its Node's name, if the source has it. */
  name?: string;
  role: Role;
  args: Args;
  /** Arguments that only a whole component can have. Workers that differ in them go into different pools. */
  componentArgs?: Args;
}

export interface Draft {
  /** The tool that made the cluster. */
  tool: string;
  /** As the tool spells it. */
  version?: string;
  /** Why the running cluster cannot be adopted. With none, it can. */
  obstacles: string[];
  /** The pod network's name in lower case, such as "calico". */
  network?: string;
  machines: Machine[];
  controlPlane: Args;
  /** Arguments of every pool. */
  pools: Args;
  /** Arguments of the control plane and of every pool. */
  shared: Args;
  /** The arguments of each PrivateRegistry. */
  registries: Args[];
  ingress?: Args;
  /** What the user must do before `pulumi up`. */
  todo: string[];
  /** What else the user should know. */
  notes: string[];
}

export function newDraft(tool: string): Draft {
  const args = { controlPlane: {}, pools: {}, shared: {} };
  return { tool, ...args, obstacles: [], machines: [], registries: [], todo: [], notes: [] };
}

/** Sets the argument at a dotted path, unless the value is undefined. */
export function put(args: Args, path: string, value: unknown): void {
  if (value === undefined) return;
  const [parent, key] = placeOf(args, path);
  parent[key] = value;
}

/** Adds to the list at a dotted path. */
export function append(args: Args, path: string, items: unknown[]): void {
  if (items.length === 0) return;
  const [parent, key] = placeOf(args, path);
  parent[key] = [...((parent[key] as unknown[] | undefined) ?? []), ...items];
}

function placeOf(args: Args, path: string): [parent: Args, key: string] {
  const keys = path.split(".");
  let parent = args;
  for (const key of keys.slice(0, -1)) {
    if (!isMap(parent[key])) parent[key] = {};
    parent = parent[key] as Args;
  }
  return [parent, keys.at(-1) as string];
}

export const OBSTACLES = {
  ipvs: "kube-proxy runs in IPVS mode, and this package has only iptables and nftables",
  ipv6First: "its first address family is IPv6, and this package needs IPv4 first",
  externalEtcd: "etcd does not run as kubeadm's static pod on the control-plane nodes",
  runtime: (name: string): string => `its container runtime is ${name}, and not containerd`,
};
