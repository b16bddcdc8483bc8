import type { Ownership } from "../../records/prepare-request";
import type { ShellProgram, Variables } from "../../shell/program";
import { WIPE } from "../../wipe/program";

export interface ClaimInput extends Ownership {
  /** The id of the new roster. */
  holder: string;
  /** The component's claim when the roster last ran. */
  formerClaim?: string;
}

export const CLAIM_VARIABLES: Variables<ClaimInput> = {
  OWNER: ({ owner }) => owner,
  CLAIM: ({ claim }) => claim,
  HOLDER: ({ holder }) => holder,
  FORMER_CLAIM: ({ formerClaim }) => formerClaim,
};

/** It shares its scripts with the wipe, so that a roster keeps one text in state. */
export const HOLD_CLAIM: ShellProgram<ClaimInput> = {
  entry: "step_claim",
  scripts: WIPE.scripts,
  variables: CLAIM_VARIABLES,
  answer: {},
};
