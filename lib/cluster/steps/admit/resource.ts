// `admit` refuses what the live cluster cannot do, removes dead members, and writes the listed machines into the ledger.

import * as pulumi from "@pulumi/pulumi";
import { printedBy } from "../../../pulumi/skipped-resources";
import { remoteCommand } from "../../commands/remote";
import type { After, NodeComponent } from "../../component";
import type { OnMember } from "../../membership/outputs";
import { readAnswer } from "../../shell/answer";
import { packedInput } from "../../shell/scripts";
import { replaceProgram } from "../release/program";
import type { Leavers } from "../release/resource";
import type { Admission, AdmitInput } from "./program";
import { ADMISSION, admitProgram } from "./program";

export interface AdmitStep {
  admission: pulumi.Output<Admission>;
  /** For `release-replaced`. */
  leavers: pulumi.Output<Leavers>;
}

export function admitStep(
  component: NodeComponent,
  { member, membership }: OnMember<AdmitInput>,
  { after }: After,
): AdmitStep {
  const { role } = component;
  const stdin = membership.apply((known) => packedInput(admitProgram(role), known.member.name, known));
  const step = remoteCommand(component, ["admit"], { target: member, stdin, after });
  const admission = printedBy(step).apply((stdout) => readAnswer(ADMISSION, stdout));
  const leavers = pulumi.all([membership, admission]).apply(([known, { keep, replaced }]): Leavers => {
    const removal = replaced.length > 0 ? packedInput(replaceProgram(role), known.member.name, known) : undefined;
    return { membership: known, keep, removal };
  });
  return { admission, leavers };
}
