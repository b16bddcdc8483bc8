// What the steps that run on a control-plane member are told of a component. Those steps bring their own scripts,
// because a pool's stack may have another version of the package than the member has.

import type { NamedTarget } from "../../ssh/target";
import { timeoutFactorOf } from "../../ssh/target";
import { laneCount } from "../plan/lanes";
import type { ComponentPlan, NodePlan, Role } from "../plan/plan";
import { drainSettings, taintsOf, waivedChecks } from "../plan/plan";
import type { Ownership } from "../records/prepare-request";
import type { Variables } from "../shell/program";
import type { Scalar } from "../shell/variables";
import type { Facts } from "../steps/prepare/facts";

export interface ListedNode {
  plan: NodePlan;
  facts: Facts;
}

/** The control-plane node on which a component's steps work on the cluster. */
export interface Member extends NamedTarget {
  clusterId: string;
}

export interface Membership extends Ownership {
  /** As messages name the component. */
  title: string;
  plan: ComponentPlan;
  member: Member;
  /** Those that are not offline, sorted by name. */
  nodes: ListedNode[];
  offline: string[];
  maxUnavailable: number;
  /** Counts the roster's runs. */
  revision?: number;
}

/** A variable that is a map from each listed node's name to a value. */
export function perNode(value: (node: ListedNode) => Scalar): (membership: Membership) => Record<string, Scalar> {
  return ({ nodes }) => Object.fromEntries(nodes.map((node) => [node.plan.name, value(node)]));
}

/** A change to `reconcile` runs these steps again, and so does any change to the roster, an undone edit included. */
export const whenAskedAgain = ({ plan, revision }: Membership): Scalar[] => [plan.args.reconcile, revision];

/** The same, and whenever a machine has been prepared again. */
export function whenPreparedOrAskedAgain(membership: Membership): Scalar[] {
  return [...whenAskedAgain(membership), ...membership.nodes.map(({ facts }) => facts.stamp)];
}

/** For reaching the cluster and opening the component's ledger. */
export const LEDGER_VARIABLES: Variables<Membership> = {
  ROLE: ({ plan }) => plan.role,
  OWNER: ({ owner }) => owner,
  CLUSTER_ID: ({ member }) => member.clusterId,
  TIMEOUT_FACTOR: ({ plan }) => timeoutFactorOf(plan.args),
  COMPONENT: ({ title }) => title,
  NODES: ({ nodes }) => nodes.map(({ plan }) => plan.name),
};

/** For comparing the ledger with the program's list. */
export const LIST_VARIABLES: Variables<Membership> = {
  ...LEDGER_VARIABLES,
  OFFLINE: ({ offline }) => offline,
  NONCE_OF: perNode(({ facts }) => facts.nonce),
  NAME_AT: ({ nodes }) => Object.fromEntries(nodes.map(({ plan, facts }) => [facts.nodeIP, plan.name])),
};

/** For checking and recording each listed node. */
export const NODE_VARIABLES: Variables<Membership> = {
  ...LIST_VARIABLES,
  IGNORED: ({ plan }) => waivedChecks(plan),
  ADDRESS_OF: perNode(({ facts }) => facts.nodeIP),
  PROVIDER_OF: perNode(({ plan }) => plan.node.providerID),
  TAINTS_OF: perNode(({ plan }) =>
    taintsOf(plan)
      .map(({ key, value = "", effect }) => `${key}=${value}:${effect}`)
      .join(" "),
  ),
};

/** The nodes that may leave with their local volumes. */
export const ABANDONED = ({ plan }: Membership): string[] => drainSettings(plan).abandonVolumesOn ?? [];

/** For draining nodes that leave. */
export function drainVariables(role: Role): Variables<Membership> {
  return {
    DRAIN_TIMEOUT: ({ plan }) => drainSettings(plan).timeoutSeconds,
    DRAIN_FORCE: ({ plan }) => drainSettings(plan).force,
    ...(role === "worker" && {
      MAX_UNAVAILABLE: ({ maxUnavailable }) => maxUnavailable,
      LANES: ({ maxUnavailable, offline }) => laneCount(maxUnavailable, offline.length),
    }),
  };
}
