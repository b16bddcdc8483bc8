// What the cluster would refuse, as far as the arguments and the last run's state show it. The steps check all of it again.

import * as semver from "semver";
import { minorOf } from "../../releases/versions";
import type { Problem } from "../../validation/problems";
import { quoted } from "../../validation/problems";
import type { NodePlan } from "../plan/plan";
import { encryptsSecrets, kubeletVersion } from "../plan/plan";
import { sshPlace } from "../validate/ssh";
import { assumeUnchanged } from "./edits";
import type { NextComponent } from "./forecast";
import { isSameMachine } from "./forecast";
import type { LastComponent, LastNode } from "./last-run";

const FIXED_SETTINGS: Record<string, (plan: NodePlan) => string> = {
  clusterName: ({ cluster }) => cluster.name,
  podSubnet: ({ cluster }) => cluster.podSubnet,
  serviceSubnet: ({ cluster }) => cluster.serviceSubnet,
  dnsDomain: ({ cluster }) => cluster.dnsDomain,
  podNetwork: ({ cluster }) => cluster.podNetwork,
};

/** What a failed run only prepared says nothing of the cluster, and must not keep the user from undoing that edit. */
function appliedPlan({ request, isApplied, isMember }: LastNode): NodePlan[] {
  return request && isApplied && isMember ? [request.plan] : [];
}

function fixedSettingProblems(last: NodePlan, next: NodePlan): Problem[] {
  return Object.entries(FIXED_SETTINGS).flatMap(([argument, read]) => {
    const isSubnet = argument.endsWith("Subnet");
    if (read(last) === read(next) || (isSubnet && read(next).startsWith(`${read(last)},`))) return [];
    const message = `is fixed for the life of a cluster${isSubnet ? ", but for adding an IPv6 range" : ""}. This one has ${quoted(read(last))}, and the program would make it ${quoted(read(next))}. Change it back, or make a new cluster`;
    return { path: [argument], message };
  });
}

function encryptionProblems(last: NodePlan, next: NodePlan): Problem[] {
  if (!encryptsSecrets(last) || encryptsSecrets(next)) return [];
  const message = "cannot be turned off, since the Secrets could no longer be read. Change it back";
  return [{ path: ["encryptSecrets"], message }];
}

/** Why a control plane, or with `isWorker` a worker, cannot go from one version to another. */
export function whyNotUpgrade(running: string, wanted: string, isWorker = false): string | undefined {
  if (semver.lt(wanted, running))
    return `is ${wanted}, and Kubernetes cannot go back from ${running}. Set it to ${running} or later`;
  if (isWorker || minorOf(wanted) <= minorOf(running) + 1) return undefined;
  return `is ${wanted}, which skips a minor version from ${running}. Go to 1.${minorOf(running) + 1} first`;
}

function versionProblems(last: NodePlan, next: NodePlan): Problem[] {
  const message = whyNotUpgrade(kubeletVersion(last), kubeletVersion(next), last.role === "worker");
  return message ? [{ path: ["version"], message }] : [];
}

function clusterProblems(next: NextComponent, last: LastComponent): Problem[] {
  const applied = [...last.nodes.values()].flatMap(appliedPlan);
  const [newest] = applied.sort((a, b) => semver.rcompare(kubeletVersion(a), kubeletVersion(b)));
  const [any] = next.nodes.values();
  if (!newest || !any) return [];
  const wanted = assumeUnchanged<NodePlan>(any, newest);
  return [
    ...fixedSettingProblems(newest, wanted),
    ...encryptionProblems(newest, wanted),
    ...versionProblems(newest, wanted),
  ];
}

/** A new machine may have an older kubelet than the one that it replaces. */
function poolProblems(next: NextComponent, last: LastComponent): Problem[] {
  return [...last.nodes].flatMap(([name, node]) => {
    const wanted = next.nodes.get(name);
    if (!wanted || !isSameMachine(node, wanted)) return [];
    return appliedPlan(node).flatMap((plan) => versionProblems(plan, assumeUnchanged(wanted, plan)));
  });
}

function renameProblems(next: NextComponent, everyLast: LastComponent[]): Problem[] {
  const members = everyLast.flatMap(({ title, nodes }) => [...nodes].map(([name, node]) => ({ title, name, node })));
  const byPlace = new Map(
    members.filter(({ node }) => appliedPlan(node).length > 0).map((one) => [sshPlace({}, one.node.machine), one]),
  );
  return [...next.nodes].flatMap(([name, plan]) => {
    const member = byPlace.get(sshPlace({}, plan.node));
    if (!member || member.name === name || !isSameMachine(member.node, plan)) return [];
    const message = `is that of the member "${member.name}" of ${member.title}. To rename it, remove it in one run and add it in the next. If it is a new or reimaged machine at that address, set this node's id to any new text`;
    return { path: ["nodes", name, "host"], message };
  });
}

export function foreseenProblems(
  next: NextComponent,
  last: LastComponent | undefined,
  everyLast: LastComponent[],
): Problem[] {
  const ofRole = next.role === "worker" ? poolProblems : clusterProblems;
  return [...(last ? ofRole(next, last) : []), ...renameProblems(next, everyLast)];
}
