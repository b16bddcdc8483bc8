// Every child resource of a WorkerPool, in order. docs/architecture.md tells the story.

import * as pulumi from "@pulumi/pulumi";
import { inLanes } from "../commands/lanes";
import type { NodeComponent } from "../component";
import { membershipOf } from "../membership/outputs";
import type { RunOutcome } from "../outcome";
import { outcomeOfRun } from "../outcome";
import { laneCount } from "../plan/lanes";
import { announceForecast } from "../preview/announce";
import type { AdmitInput } from "../steps/admit/program";
import { admitStep } from "../steps/admit/resource";
import { claimStep } from "../steps/claim/resource";
import { workerConvergeStep } from "../steps/converge/resource";
import { guardStep } from "../steps/guard/resource";
import { poolJoinStep } from "../steps/join/resource";
import { poolKeysStep } from "../steps/keys/resource";
import { noticeStep } from "../steps/notice/resource";
import { prepareSteps } from "../steps/prepare/resource";
import { releaseStep } from "../steps/release/resource";
import { resumeStep } from "../steps/resume/resource";
import { retireStep } from "../steps/retire/resource";
import type { RosterStep } from "../steps/roster/resource";
import { rosterStep } from "../steps/roster/resource";
import { settleStep } from "../steps/settle/resource";
import { warningStep } from "../steps/warning/resource";
import type { ClusterOfPool } from "./inputs";

export function workerPoolLifecycle(
  component: NodeComponent,
  clusterFor: (roster: RosterStep) => ClusterOfPool,
): RunOutcome {
  const claim = claimStep(component);
  const roster = rosterStep(component, claim);
  const prepared = prepareSteps(component, claim, roster);
  const cluster = clusterFor(roster);
  void announceForecast(component, claim, cluster.signing.keys);

  // These three do their work when the pool is deleted.
  const retire = retireStep(component, claim, cluster, { after: [roster.resource, ...cluster.converged] });
  const notice = cluster.controlPlane ? [noticeStep(component, claim, cluster, { after: [retire] })] : [];
  const guard = guardStep(component, { protects: [roster.resource, retire, ...notice] });
  warningStep(component, { after: [guard] });

  const { member } = cluster;
  const membership = membershipOf(component, { claim, roster, prepared }, member);
  const admitInput = pulumi
    .all([membership, cluster.controlPlaneClaim])
    .apply(([known, deletedWith]): AdmitInput => ({ ...known, deletedWith }));
  const admit = admitStep(component, { member, membership: admitInput }, { after: [guard, ...cluster.converged] });
  const replaced = releaseStep(component, "replaced", { claim, roster, leavers: admit.leavers });
  const joined = poolJoinStep(component, { claim, membership, cluster }, { after: [replaced] });

  // Workers join beside the control plane's newcomers, but are disturbed only once the control plane has settled.
  const readyToRoll = [joined, ...cluster.settled];
  const count = laneCount(component.maxUnavailable, component.offline.length);
  const lanes = { count, after: readyToRoll, first: admit.admission.unavailable };
  const converged = inLanes(prepared.nodes, lanes, (node, turn) => {
    const converge = workerConvergeStep(component, node, turn);
    return component.args.maintenance === undefined ? converge : resumeStep(component, node, { after: [converge] });
  });

  const keys = poolKeysStep(
    component,
    { claim, membership, signing: cluster.signing },
    { after: [...readyToRoll, ...converged] },
  );
  const settle = settleStep(component, { member, membership, admit }, { after: [keys.resource] });
  const departed = releaseStep(component, "departed", { claim, roster, leavers: settle.leavers });
  return outcomeOfRun(component, settle, departed);
}
