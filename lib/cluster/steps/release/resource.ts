// The two release steps take machines that have left the list out of the cluster, and wipe them.
// `release-replaced` handles those whose names go to other machines, and `release-departed` all the rest.

import type { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { printedBy } from "../../../pulumi/skipped-resources";
import { cleanSsh } from "../../../ssh/login";
import { targetOf } from "../../../ssh/target";
import { packageCommand } from "../../commands/from-package";
import type { NodeComponent } from "../../component";
import type { Membership } from "../../membership/membership";
import { wipesMachines } from "../../plan/plan";
import { decodeMemory } from "../../records/memory";
import type { ClaimStep } from "../claim/resource";
import { departuresOf } from "../roster/memory";
import type { RosterStep } from "../roster/resource";
import type { ReleaseRequest, ReleaseResult } from "./run";

/** What the step before a release has found in the ledger. */
export interface Leavers {
  membership: Membership;
  /** The nonces of the machines that must not be wiped. */
  keep: string[];
  /** If nodes have yet to be drained and removed: the stdin that does so on the member. */
  removal?: string;
}

export function releaseStep(
  component: NodeComponent,
  which: ReleaseRequest["which"],
  { claim, roster, leavers }: { claim: ClaimStep; roster: RosterStep; leavers: pulumi.Output<Leavers> },
): local.Command {
  const request = pulumi
    .all([roster.memory.apply(departuresOf), leavers])
    .apply(([departures, { membership, keep, removal }]): ReleaseRequest => {
      const { name, ssh } = membership.member;
      const member = { ...targetOf(membership.member), name, ssh: cleanSsh(ssh) };
      return {
        step: "release",
        which,
        claim: membership.claim,
        wipe: wipesMachines(component.args),
        departures,
        nonces: Object.fromEntries(membership.nodes.map(({ plan, facts }) => [plan.name, facts.nonce])),
        keep: keep.toSorted(),
        removal: removal === undefined ? undefined : { member, stdin: removal },
      };
    });
  const step = packageCommand(component, [`release-${which}`], {
    command: { create: "release" },
    request,
    claim,
    after: [],
  });
  pulumi.unsecret(printedBy(step)).apply((stdout) => {
    const { warnings, madeAt } = decodeMemory<ReleaseResult>(stdout);
    const madeInThisRun = madeAt >= performance.timeOrigin;
    if (madeInThisRun) for (const warning of warnings) pulumi.log.warn(warning, step);
  });
  return step;
}
