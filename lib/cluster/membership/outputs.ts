import * as pulumi from "@pulumi/pulumi";
import type { NodeComponent } from "../component";
import type { ClaimStep } from "../steps/claim/resource";
import type { PrepareSteps } from "../steps/prepare/resource";
import type { RosterStep } from "../steps/roster/resource";
import type { Member, Membership } from "./membership";

/** Resolves once every machine has been prepared and the member is known. */
export function membershipOf(
  component: NodeComponent,
  { claim, roster, prepared }: { claim: ClaimStep; roster: RosterStep; prepared: PrepareSteps },
  member: pulumi.Output<Member>,
): pulumi.Output<Membership> {
  const { title, offline, maxUnavailable } = component;
  return pulumi
    .all([component.plan, claim.ownership, member, prepared.listed, roster.memory.revision])
    .apply(([plan, ownership, member, nodes, revision]) => {
      return { ...ownership, title, plan, member, nodes, offline, maxUnavailable, revision };
    });
}

/** What a step on a control-plane member needs. The member stands apart, since a preview often knows it and not the rest. */
export interface OnMember<Input = Membership> {
  member: pulumi.Output<Member>;
  membership: pulumi.Output<Input>;
}
