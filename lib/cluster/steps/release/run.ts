// Takes the machines that have left the list out of the cluster, and wipes them.

import type { NamedTarget } from "../../../ssh/target";
import type { Say } from "../../local/process";
import { encodeMemory } from "../../records/memory";
import { readAnswer } from "../../shell/answer";
import { performPatiently } from "../../shell/perform";
import type { KeptScripts } from "../../shell/program";
import { visitAll } from "../../wipe/visits";
import type { Departures } from "../roster/memory";
import type { ReleaseMemory } from "./plan";
import { planRelease } from "./plan";
import { REMOVAL_ANSWER } from "./program";

export interface ReleaseRequest {
  step: "release";
  which: "replaced" | "departed";
  claim: string;
  wipe: boolean;
  departures: Departures;
  /** By listed name. An offline machine has none. */
  nonces: Record<string, string>;
  /** The nonces in the ledger. */
  keep: string[];
  /** Where nodes have yet to be drained and taken out: the step that does so, on a control-plane member. */
  removal?: { member: NamedTarget; stdin: string };
}

export interface ReleaseResult extends ReleaseMemory {
  warnings: string[];
  /** When the warnings were made, in milliseconds since 1970. */
  madeAt: number;
}

export async function release(
  request: ReleaseRequest,
  before: ReleaseMemory | undefined,
  remote: KeptScripts,
  say: Say,
): Promise<string> {
  const { claim, removal } = request;
  const inLedger = removal
    ? readAnswer(REMOVAL_ANSWER, await performPatiently(removal.member, removal.stdin, say)).keep
    : request.keep;
  const { visits, keep, forgotten, memory } = planRelease({ ...request, keep: inLedger }, before);
  const howToGoOn =
    "Remove the cause and run `pulumi up` again; a machine is dialled with the login that it was last listed with. " +
    "To go on without wiping these machines, run `pulumi up` once with `wipe: false`.";
  const call = { mode: "release", claim, keep } as const;
  const warnings = await visitAll(visits, { remote, call, howToGoOn }, say);
  if (forgotten > 0) {
    warnings.push(
      `${forgotten} machines left the list too many changes ago to be remembered, and may not have been wiped. ` +
        "Wipe them with: npx pulumi-kubeadm reset HOST",
    );
  }
  return encodeMemory({ ...memory, warnings, madeAt: Date.now() } satisfies ReleaseResult);
}
