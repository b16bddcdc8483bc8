// What a run will do to each machine of a component. The manual calls this the plan.

import { UNKNOWN } from "../../validation/values";
import { laneCount } from "../plan/lanes";
import type { NodePlan, Role } from "../plan/plan";
import { sshPlace } from "../validate/ssh";
import type { LastComponent, LastNode } from "./last-run";
import { forecastMember } from "./member";

/** A component as a preview knows it. Any value in `nodes` may be UNKNOWN, but for a node's `offline`. */
export interface NextComponent {
  title: string;
  role: Role;
  nodes: Map<string, NodePlan>;
  /** The hosts that are known and not secret. */
  publicHosts: Map<string, string>;
  wipe: boolean;
  maxUnavailable: number;
  packageDigest: string;
  /** A pool's `cluster.keys`, which may be UNKNOWN. */
  keys?: unknown;
}

export interface Forecast {
  /** A node's name, or undefined for the cluster as a whole. */
  node?: string;
  /** Given where the machine itself comes or goes. */
  host?: string;
  action: string;
}

const NEW_PACKAGE = "may restart what this version of pulumi-kubeadm sets up differently";
const UNFINISHED = "may finish what the last run began, with its drains and restarts";
const RETURNS = "is back online, and may drain and restart to catch up";

const leaving = (wipe: boolean): string => `drain, remove from the cluster, ${wipe ? "WIPE" : "leave unwiped"}`;

/** Undefined where a preview cannot tell. A machine that has moved to another address is "another" until it is dialled. */
export function isSameMachine({ machine }: LastNode, { node }: NodePlan): boolean | undefined {
  const place = sshPlace({}, node);
  if (place === undefined || (node.id as unknown) === UNKNOWN) return undefined;
  return place === sshPlace({}, machine) && node.id === machine.id;
}

function pace({ role, maxUnavailable, nodes }: NextComponent): string {
  const offline = [...nodes.values()].filter(({ node }) => node.offline).length;
  const lanes = role === "worker" ? laneCount(maxUnavailable, offline) : 1;
  return nodes.size === 1 ? "" : `, ${lanes === 1 ? "one" : lanes} at a time`;
}

/** A pool's kubelets follow the control plane to new keys, with no edit of the pool. */
function keyActions({ keys = "" }: NextComponent, { followedKeys = "" }: LastNode): string[] {
  if (keys === UNKNOWN) return ["may restart the kubelet (the cluster's keys are not known yet)"];
  return keys === "" || keys === followedKeys ? [] : ["restart the kubelet (the cluster's keys)"];
}

function forecastStayer(component: NextComponent, last: LastNode, next: NodePlan): Forecast[] {
  const { name } = next;
  if (!last.request) return [{ node: name, action: last.machine.offline ? RETURNS : UNFINISHED }];
  const { actions, clusterActions, takesTurn } = forecastMember(last.request.plan, next);
  actions.push(...keyActions(component, last));
  if (last.request.lookAgain[0] !== component.packageDigest) actions.push(NEW_PACKAGE);
  if (!last.isApplied) actions.push(UNFINISHED);

  const isControlPlane = component.role === "control-plane";
  const drains = /^drain/.test(actions[0] ?? "");
  const remarks = [
    ...(isControlPlane && /^drain and upgrade/.test(actions[0] ?? "") ? ["a backup first"] : []),
    ...(isControlPlane && drains && component.nodes.size === 1 ? ["a cluster's only node is not drained"] : []),
  ];
  const action = [actions.join("; ") + (takesTurn ? pace(component) : ""), ...remarks].join("; ");
  return [...(actions.length > 0 ? [{ node: name, action }] : []), ...clusterActions.map((action) => ({ action }))];
}

function forecastListed(component: NextComponent, last: LastNode | undefined, next: NodePlan): Forecast[] {
  const { name: node } = next;
  const host = component.publicHosts.get(node);
  if (next.node.offline) {
    return last?.machine.offline ? [] : [{ node, action: "mark offline: it is not dialled, drained or wiped" }];
  }
  if (!last?.isMember) {
    const joins =
      next.args.adopt === true ? "adopt, with a restart of containerd and the kubelet; join if it is blank" : "join";
    return [{ node, host, action: last ? `${joins}, unless the last run did` : joins }];
  }
  const staying = forecastStayer(component, last, next);
  if (isSameMachine(last, next) && !last.isBeingReplaced) return staying;
  const old = last.publicHost && !last.isBeingReplaced ? `the old one (${last.publicHost})` : "the old one";
  return [
    { node, host, action: `may be another machine; then ${old}: ${leaving(component.wipe)}; and this one: join` },
    ...staying,
  ];
}

function forecastLeaver(node: string, { machine, publicHost: host, isMember }: LastNode, wipe: boolean): Forecast {
  if (machine.offline) return { node, host, action: "remove from the cluster; it is offline, so it is left unwiped" };
  return { node, host, action: `${isMember ? "" : "may "}${leaving(wipe)}` };
}

/** For a component that is new to the state: the one that had its members, before a move without an alias. */
export function predecessorOf(next: NextComponent, everyLast: LastComponent[]): LastComponent | undefined {
  const isKept = ([name, node]: [string, LastNode]): boolean => {
    const plan = next.nodes.get(name);
    return plan !== undefined && node.isMember && isSameMachine(node, plan) === true;
  };
  return everyLast.find(({ role, nodes }) => role === next.role && [...nodes].some(isKept));
}

/** `last` is absent for a new component. */
export function forecastComponent(next: NextComponent, last: LastComponent | undefined): Forecast[] {
  const leavers = [...(last?.nodes ?? [])].filter(([name]) => !next.nodes.has(name));
  return [
    ...leavers.map(([name, node]) => forecastLeaver(name, node, next.wipe)),
    ...[...next.nodes].flatMap(([name, plan]) => forecastListed(next, last?.nodes.get(name), plan)),
  ];
}

/** For a component that the program no longer has. One that it does have may be the same under another name. */
export function forecastDeletion(last: LastComponent, declared: NextComponent[], endsCluster: boolean): Forecast[] {
  const places = declared.flatMap(({ title, nodes }) =>
    [...nodes.values()].map(({ node }) => [sshPlace({}, node), title] as const),
  );
  const heirs = new Map(places);
  return [...last.nodes].map(([node, lastNode]): Forecast => {
    const heir = heirs.get(sshPlace({}, lastNode.machine));
    const host = lastNode.publicHost;
    if (heir) return { node, action: `stay, as a node of ${heir}` };
    if (last.isRetained) return { node, host, action: "leave running, unwiped" };
    if (lastNode.machine.offline) return { node, host, action: "leave unwiped, since it is offline" };
    if (!endsCluster) return forecastLeaver(node, lastNode, last.wipe);
    return { node, host, action: last.wipe ? "WIPE, with the whole cluster" : "leave running, unwiped" };
  });
}
