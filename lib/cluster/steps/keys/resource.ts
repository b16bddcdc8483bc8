// The control plane's `keys` replaces the cluster's keys as `rotate` asks. A pool's has its kubelets follow.

import type { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { printedBy } from "../../../pulumi/skipped-resources";
import { cleanSsh } from "../../../ssh/login";
import { packageCommand } from "../../commands/from-package";
import type { After, NodeComponent } from "../../component";
import { componentRefusal } from "../../component";
import type { Signing } from "../../keys/keyring";
import { RECORD_FILE, readKeyring } from "../../keys/keyring";
import { hasWork, needsEveryMember, wishesOf, wishProblems } from "../../keys/wishes";
import type { Membership } from "../../membership/membership";
import { nodeTarget } from "../../plan/plan";
import { decodeMemory } from "../../records/memory";
import type { Admission } from "../admit/program";
import type { AdmitStep } from "../admit/resource";
import type { ClaimStep } from "../claim/resource";
import type { KeysMemory, KeysRequest, KeyWork } from "./run";

export interface KeysStep {
  resource: local.Command;
  /** Secret. */
  memory: pulumi.Output<KeysMemory>;
}

function absenceProblems({ nodes, offline }: Membership, { keep, replaced }: Admission): string[] {
  if (offline.length > 0) return [needsEveryMember(`${offline.join(", ")} is offline`)];
  const unlisted = keep.filter((nonce) => !nodes.some(({ facts }) => facts.nonce === nonce));
  return unlisted.length > replaced.length ? [needsEveryMember("this run removes one")] : [];
}

function keyProblems(membership: Membership, admission: Admission): string[] {
  const [ring, wishes] = [readKeyring(admission.pki), wishesOf(membership.plan)];
  return [...wishProblems(ring, wishes), ...(hasWork(ring, wishes) ? absenceProblems(membership, admission) : [])];
}

/** The same step, whose `leavers` fail the run where `keys` would. So that happens before any member changes. */
export function refusingBadWishes(component: NodeComponent, { admission, leavers }: AdmitStep): AdmitStep {
  const checked = pulumi.all([leavers, admission]).apply(async ([known, admitted]) => {
    const problems = keyProblems(known.membership, admitted);
    return problems.length > 0 ? componentRefusal(component, problems.join("\n")) : known;
  });
  return { admission, leavers: checked };
}

function workOf({ plan, owner, member, nodes }: Membership): KeyWork {
  const machines = nodes.map(({ plan, facts: { nonce, stamp, nodeIP } }) => {
    return { ...nodeTarget(plan), ssh: cleanSsh(plan.node.ssh), nonce, stamp, nodeIP };
  });
  const signsKubelets = plan.cluster.signKubeletCertificates;
  return { role: plan.role, owner, member: { ...member, ssh: cleanSsh(member.ssh) }, machines, signsKubelets };
}

function keysStep(
  component: NodeComponent,
  claim: ClaimStep,
  request: pulumi.Output<KeysRequest>,
  { after }: After,
): KeysStep {
  const resource = packageCommand(component, ["keys"], { command: { create: "keys" }, request, claim, after });
  const memory = printedBy(resource).apply((stdout) => decodeMemory<KeysMemory>(stdout));
  memory.apply(({ warnings, madeAt }) => {
    if (madeAt >= performance.timeOrigin) for (const warning of warnings) pulumi.log.warn(warning, component.resource);
  });
  return { resource, memory };
}

export function controlPlaneKeysStep(
  component: NodeComponent,
  { claim, membership, admit }: { claim: ClaimStep; membership: pulumi.Output<Membership>; admit: AdmitStep },
  after: After,
): KeysStep {
  const request = pulumi.all([membership, admit.admission]).apply(([known, { pki }]): KeysRequest => {
    const wishes = wishesOf(known.plan);
    const hasRecord = RECORD_FILE in pki || known.nodes.some(({ facts }) => facts.hasKeyRecord);
    if (!hasRecord && !hasWork(readKeyring(pki), wishes)) return { step: "keys" };
    return { step: "keys", controlPlane: { ...workOf(known), wishes, offline: known.offline } };
  });
  return keysStep(component, claim, request, after);
}

export function poolKeysStep(
  component: NodeComponent,
  given: { claim: ClaimStep; membership: pulumi.Output<Membership>; signing: pulumi.Output<Signing> },
  after: After,
): KeysStep {
  const request = pulumi.all([given.membership, given.signing]).apply(([known, signing]): KeysRequest => {
    return signing.keys === "" ? { step: "keys" } : { step: "keys", pool: { ...workOf(known), signing } };
  });
  return keysStep(component, given.claim, request, after);
}
