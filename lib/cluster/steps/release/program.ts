// What a release step has a control-plane member do before it wipes any machine.

import { endpointKindOf } from "../../endpoint/catalog";
import type { Membership } from "../../membership/membership";
import { ABANDONED, drainVariables, LIST_VARIABLES, whenPreparedOrAskedAgain } from "../../membership/membership";
import { membershipScripts } from "../../membership/scripts";
import type { Role } from "../../plan/plan";
import { textList } from "../../shell/answer";
import type { ShellProgram } from "../../shell/program";
import type { AdmitInput } from "../admit/program";
import { admitProgram } from "../admit/program";

/** The nonces that are still in the ledger. */
export const REMOVAL_ANSWER = { keep: textList };

/** Does all that `admit` does, and also drains and removes the running members whose names go to other machines. */
export function replaceProgram(role: Role): ShellProgram<AdmitInput> {
  const admit = admitProgram(role);
  return {
    ...admit,
    entry: "step_replace",
    variables: { ...admit.variables, ...drainVariables(role) },
    answer: REMOVAL_ANSWER,
  };
}

/** Drains and removes the nodes that are no longer listed. */
export function removeProgram(role: Role): ShellProgram<Membership> {
  const { COMPONENT, ...withoutTitle } = LIST_VARIABLES;
  return {
    entry: "step_remove",
    scripts: [...membershipScripts(role), "cluster/steps/release/remove"],
    variables: {
      // Only a pool's removal has a message about the component as a whole.
      ...(role === "worker" ? LIST_VARIABLES : withoutTitle),
      ...drainVariables(role),
      ABANDONED,
      ENDPOINT_LAG: ({ plan }) => (role === "worker" ? 0 : endpointKindOf(plan.cluster).lagSeconds),
    },
    rerunOn: whenPreparedOrAskedAgain,
    answer: REMOVAL_ANSWER,
  };
}
