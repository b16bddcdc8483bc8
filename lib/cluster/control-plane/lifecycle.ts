// Every child resource of a ControlPlane but its providers, in order. docs/architecture.md tells the story.

import type * as pulumi from "@pulumi/pulumi";
import { inLanes } from "../commands/lanes";
import type { NodeComponent } from "../component";
import { membershipOf } from "../membership/outputs";
import type { RunOutcome } from "../outcome";
import { outcomeOfRun } from "../outcome";
import { announceForecast } from "../preview/announce";
import type { LastComponent } from "../preview/last-run";
import type { AdmitStep } from "../steps/admit/resource";
import { admitStep } from "../steps/admit/resource";
import type { ClaimStep } from "../steps/claim/resource";
import { claimStep } from "../steps/claim/resource";
import { controlPlaneConvergeStep } from "../steps/converge/resource";
import { guardStep } from "../steps/guard/resource";
import type { InitStep } from "../steps/init/resource";
import { initStep } from "../steps/init/resource";
import { controlPlaneJoinStep } from "../steps/join/resource";
import type { KeysStep } from "../steps/keys/resource";
import { controlPlaneKeysStep, refusingBadWishes } from "../steps/keys/resource";
import { networkStep } from "../steps/network/resource";
import type { PrepareSteps } from "../steps/prepare/resource";
import { prepareSteps } from "../steps/prepare/resource";
import { releaseStep } from "../steps/release/resource";
import { resumeStep } from "../steps/resume/resource";
import { rosterStep } from "../steps/roster/resource";
import { settleStep } from "../steps/settle/resource";
import { warningStep } from "../steps/warning/resource";

export interface ControlPlaneSteps {
  /** Only a preview has it. */
  lastRun: Promise<LastComponent | undefined>;
  claim: ClaimStep;
  prepared: PrepareSteps;
  init: InitStep;
  admit: AdmitStep;
  converged: pulumi.Resource[];
  keys: KeysStep;
  departed: pulumi.Resource;
  outcome: RunOutcome;
}

/** A change to `peers` prepares every node again. */
export function controlPlaneLifecycle(component: NodeComponent, peers: pulumi.Output<string[]>): ControlPlaneSteps {
  const claim = claimStep(component);
  const lastRun = announceForecast(component, claim);
  const roster = rosterStep(component, claim, peers);
  const prepared = prepareSteps(component, claim, roster);
  const guard = guardStep(component, { protects: [roster.resource] });
  warningStep(component, { after: [guard] });
  const init = initStep(component, prepared, { after: [guard] });

  const { member } = init;
  const membership = membershipOf(component, { claim, roster, prepared }, member);
  const admit = refusingBadWishes(component, admitStep(component, { member, membership }, { after: [guard] }));
  const replaced = releaseStep(component, "replaced", { claim, roster, leavers: admit.leavers });

  // Members converge before newcomers join, so that these join the wanted version.
  const apiServers = prepared.facts.apply((facts) => Object.values(facts).map(({ nodeIP }) => nodeIP));
  const inTurn = { count: 1, after: [replaced], first: admit.admission.unavailable };
  const converged = inLanes(prepared.nodes, inTurn, (node, turn) => {
    const converge = controlPlaneConvergeStep(component, node, apiServers, turn);
    return component.args.maintenance === undefined ? converge : resumeStep(component, node, { after: [converge] });
  });
  const cluster = { clusterId: init.identity.cluster, apiServers, pki: admit.admission.pki };
  const joined = inLanes(prepared.nodes, { count: 1, after: converged }, (node, turn) => {
    return controlPlaneJoinStep(component, node, cluster, turn);
  });
  const network = networkStep(component, { member, membership }, { after: converged });

  const keys = controlPlaneKeysStep(component, { claim, membership, admit }, { after: [...joined, network] });
  const settle = settleStep(component, { member, membership, admit }, { after: [keys.resource] });
  const departed = releaseStep(component, "departed", { claim, roster, leavers: settle.leavers });
  const outcome = outcomeOfRun(component, settle, departed);
  return { lastRun, claim, prepared, init, admit, converged, keys, departed, outcome };
}
