// Deals a draft's machines into a control plane and pools, and says once what all nodes of one have in common.

import { isIP } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { DEFAULTS } from "../../../cluster/plan/defaults";
import { CONTROL_PLANE_TAINT } from "../../../cluster/plan/plan";
import { DEFAULT_PORT, DEFAULT_USER } from "../../../ssh/address";
import { whyNotNodeName } from "../../../validation/node-name";
import { entriesOf, isMap, merge, valueAt } from "../../../validation/values";
import type { Args, Draft, Machine } from "../draft";
import { camelCase, freeName, Lookup } from "../lookup";

export interface Component {
  name: string;
  args: Args;
}

const USUAL: Args = { ...DEFAULTS, metricsServer: false, localStorage: false, networkPolicy: false };
/** Maps that a node merges with its component's, key by key. */
const MERGED = ["ssh", "kubelet", "labels", "annotations"];
/** Empty, these still say something. */
const KEPT_EMPTY = ["taints", "ecr"];

/** Without what is undefined or empty. */
export function pruned(args: Args): Args {
  const entries = Object.entries(args).map(([key, value]): [string, unknown] => {
    if (Array.isArray(value)) return [key, value.map((item) => (isMap(item) ? pruned(item) : item))];
    return [key, isMap(value) ? pruned(value) : value];
  });
  const isEmpty = (value: unknown): boolean =>
    (isMap(value) || Array.isArray(value)) && Object.keys(value).length === 0;
  return Object.fromEntries(
    entries.filter(([key, value]) => value !== undefined && (!isEmpty(value) || KEPT_EMPTY.includes(key))),
  );
}

function without(args: Args, usual: Args): Args {
  return Object.fromEntries(Object.entries(args).filter(([key, value]) => !isDeepStrictEqual(value, usual[key])));
}

/** The entries that all of these maps have, with equal values. */
export function inCommon(maps: unknown[]): Args {
  const isEverywhere = ([key, value]: [string, unknown]): boolean =>
    maps.every((map) => isDeepStrictEqual(valueAt(map, [key]), value));
  return Object.fromEntries(entriesOf(maps[0]).filter(isEverywhere));
}

function nodeArgs({ role, args }: Machine, name: string, shared: Args): Args {
  const usualLogin = { user: DEFAULT_USER, port: DEFAULT_PORT };
  const { proxy, ...login } = (args.ssh ?? {}) as Args;
  const ssh = { ...without(login, usualLogin), proxy: isMap(proxy) ? without(proxy, usualLogin) : undefined };
  const host =
    args.host ?? new Lookup("config", camelCase(`host of ${name}`), `the address at which SSH reaches ${name}`);
  const own = pruned({ ...args, host, ssh, kubelet: merge(shared.kubelet, args.kubelet) });
  return { host, ...without(own, { nodeIP: host, taints: role === "worker" ? [] : [CONTROL_PLANE_TAINT] }) };
}

function withSharedSettings(nodes: [string, Args][]): Args {
  const all = nodes.map(([, node]) => node);
  const maps = MERGED.map((key): [string, Args] => [key, inCommon(all.map((node) => node[key]))]);
  const { taints } = inCommon(all);
  const rest = nodes.map(([name, node]) => {
    const own = maps.map(([key, common]) => [key, without((node[key] ?? {}) as Args, common)]);
    return [name, { ...node, ...Object.fromEntries(own), ...(taints !== undefined && { taints: undefined }) }];
  });
  return { ...Object.fromEntries(maps), taints, nodes: Object.fromEntries(rest) };
}

/** Text as a name of a Node, a component or a project. */
export function slug(text: string): string {
  const parts = text
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .slice(0, 60)
    .split(".")
    .map((part) => (part.match(/[a-z0-9]+(-+[a-z0-9]+)*/g) ?? []).join("-"));
  return parts.filter(Boolean).join(".");
}

/** A cluster that is adopted keeps its Nodes' names. A new one gets a name in place of an address. */
function named(draft: Draft, adopt: boolean): [string, Machine][] {
  const taken = new Set<string>();
  const counts = { "control-plane": 0, worker: 0 };
  return draft.machines.map((machine) => {
    const count = ++counts[machine.role];
    const given = machine.name !== undefined && (adopt || !isIP(machine.name)) ? machine.name : undefined;
    const valid = given !== undefined && whyNotNodeName(given) ? slug(given) : given;
    const name = freeName(valid || `${machine.role === "worker" ? "w" : "cp"}${count}`, taken, "-");
    if (given !== undefined && name !== given.toLowerCase())
      draft.notes.push(`The node ${given} is named ${name}, since a Node's name must be a DNS name of its own.`);
    if (given === undefined && adopt)
      draft.todo.push("Rename the keys of nodes to the names that kubectl get nodes shows.");
    return [name, machine];
  });
}

export function componentsOf(
  draft: Draft,
  name: string,
  adopt: boolean,
): { controlPlane: Component; pools: Component[] } {
  const machines = named(draft, adopt);
  const argsOf = (members: [string, Machine][], own: Args): Args => {
    const nodes = members.map(([name, machine]): [string, Args] => [name, nodeArgs(machine, name, draft.shared)]);
    const args = { adopt, ...own, ...merge(draft.shared, members[0]?.[1].componentArgs), ...withSharedSettings(nodes) };
    return pruned(without(args, USUAL));
  };
  const pools = new Map<string, [string, Machine][]>();
  for (const worker of machines.filter(([, { role }]) => role === "worker")) {
    const key = JSON.stringify(worker[1].componentArgs ?? {});
    pools.set(key, [...(pools.get(key) ?? []), worker]);
  }
  const taken = new Set([name]);
  const controlPlane = argsOf(
    machines.filter(([, { role }]) => role === "control-plane"),
    draft.controlPlane,
  );
  const poolOf = (members: [string, Machine][]): Component => {
    const args = withMemberLogin(argsOf(members, draft.pools), controlPlane, draft);
    return { name: freeName("workers", taken, "-"), args };
  };
  return { controlPlane: { name, args: controlPlane }, pools: [...pools.values()].map(poolOf) };
}

/** A pool logs in to a control-plane member with its own `ssh`, unless it is told otherwise. The cluster knows ports and host keys. */
function withMemberLogin({ nodes, ...pool }: Args, controlPlane: Args, { notes }: Draft): Args {
  const loginOf = (ssh: unknown): Args => pruned({ ...(ssh as Args), port: undefined, hostKey: undefined });
  const logins = entriesOf(controlPlane.nodes).map(([, node]) =>
    loginOf(merge(controlPlane.ssh, valueAt(node, ["ssh"]))),
  );
  const [login] = logins;
  if (logins.some((other) => !isDeepStrictEqual(other, login))) {
    notes.push(
      "The control-plane machines have different logins, and a pool uses one for all. Let controlPlaneSsh work on each.",
    );
  }
  const controlPlaneSsh = isDeepStrictEqual(login, loginOf(pool.ssh)) ? undefined : { user: DEFAULT_USER, ...login };
  return { ...pool, ...(controlPlaneSsh && { controlPlaneSsh }), nodes };
}
