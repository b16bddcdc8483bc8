// `settle` brings the listed Nodes and the add-ons to what the program describes, waits for them, and proves their network.

import * as pulumi from "@pulumi/pulumi";
import { printedBy } from "../../../pulumi/skipped-resources";
import { remoteCommand } from "../../commands/remote";
import type { After, NodeComponent } from "../../component";
import type { OnMember } from "../../membership/outputs";
import { readAnswer } from "../../shell/answer";
import { packedInput } from "../../shell/scripts";
import type { AdmitStep } from "../admit/resource";
import { removeProgram } from "../release/program";
import type { Leavers } from "../release/resource";
import { SETTLE, SETTLEMENT } from "./program";

export interface SettleStep {
  /** Secret. */
  printed: pulumi.Output<string>;
  /** For `release-departed`. */
  leavers: pulumi.Output<Leavers>;
}

export function settleStep(
  component: NodeComponent,
  { member, membership, admit }: OnMember & { admit: AdmitStep },
  { after }: After,
): SettleStep {
  const { role } = component;
  const stdin = pulumi.all([membership, admit.admission]).apply(([known, { stamp }]) => {
    return packedInput(SETTLE[role], known.member.name, { ...known, admitStamp: stamp, now: new Date() });
  });
  const printed = printedBy(remoteCommand(component, ["settle"], { target: member, stdin, after }));
  const leavers = pulumi.all([membership, printed]).apply(([known, stdout]): Leavers => {
    const { keep, leaving } = readAnswer(SETTLEMENT, stdout);
    const removal = leaving.length > 0 ? packedInput(removeProgram(role), known.member.name, known) : undefined;
    return { membership: known, keep, removal };
  });
  return { printed, leavers };
}
