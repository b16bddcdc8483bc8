// What `admit` and `settle` are both told of a component.
import type { Facts } from "../steps/prepare/facts";
import { laneCount } from "../plan/lanes";
import { drainSettings, type GroupPlan, type NodePlan, taintsOf, waivedChecks } from "../plan/plan";
import type { Scalar, Variables } from "../shell/variables";
import type { Ownership } from "../steps/prepare/program";

export interface ListedNode {
  plan: NodePlan;
  facts: Facts;
}

export interface Membership extends Ownership {
  /** As messages name it: `WorkerPool "gpu"`. */
  component: string;
  group: GroupPlan;
  clusterId: string;
  /** The control-plane node on which the step runs. */
  member: string;
  /** Sorted by name. */
  nodes: ListedNode[];
  offline: string[];
  maxUnavailable: number;
  /** The roster's. A new one runs these steps again, also where an edit has been undone. */
  revision?: number;
}

export function perNode(nodes: ListedNode[], value: (node: ListedNode) => Scalar): Record<string, Scalar> {
  return Object.fromEntries(nodes.map((node) => [node.plan.name, value(node)]));
}

export function membershipVariables(membership: Membership): Variables {
  const { group, nodes, offline, maxUnavailable } = membership;
  const drain = drainSettings(group);
  const taints = ({ plan }: ListedNode): string =>
    taintsOf(plan)
      .map(({ key, value = "", effect }) => `${key}=${value}:${effect}`)
      .join(" ");
  return {
    NODE_NAME: membership.member,
    COMPONENT: membership.component,
    ROLE: group.role,
    OWNER: membership.owner,
    CLAIM: membership.claim,
    CLUSTER_ID: membership.clusterId,
    // Never read. A change to it runs the step again.
    LOOK_AGAIN: [group.args.reconcile, membership.revision],
    NODES: nodes.map(({ plan }) => plan.name),
    OFFLINE: offline,
    MAX_UNAVAILABLE: maxUnavailable,
    LANES: laneCount(maxUnavailable, offline.length),
    IGNORED: waivedChecks(group),
    TIMEOUT_FACTOR: group.args.timeoutFactor ?? 1,
    DRAIN_TIMEOUT: drain.timeoutSeconds,
    DRAIN_FORCE: drain.force,
    NONCE_OF: perNode(nodes, ({ facts }) => facts.nonce),
    STAMP_OF: perNode(nodes, ({ facts }) => facts.stamp),
    ADDRESS_OF: perNode(nodes, ({ facts }) => facts.nodeIP),
    NAME_AT: Object.fromEntries(nodes.map(({ plan, facts }) => [facts.nodeIP, plan.name])),
    PROVIDER_OF: perNode(nodes, ({ plan }) => plan.node.providerID),
    TAINTS_OF: perNode(nodes, taints),
  };
}

/** What every step that takes a node out of the cluster needs. */
export const REMOVAL_SCRIPTS = [
  "drain",
  ...["ledger", "nodes", "availability", "fences", "removal"].map((name) => `cluster/${name}`),
];

export const PROOF_SCRIPTS = ["cluster/probes", "cluster/network-proof"];

/** These steps carry their own scripts: a pool's stack may have another version of the package than the member has. */
export function clusterScripts(group: GroupPlan, shared: string[], controlPlaneOnly: string[] = []): string[] {
  return [
    ...REMOVAL_SCRIPTS,
    ...shared,
    ...(group.role === "worker" ? [] : ["control-plane/etcd", ...controlPlaneOnly]),
  ];
}
