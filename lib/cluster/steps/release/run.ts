// Takes the machines that have left the list out of the cluster, and wipes them.
import { Report } from "../../shell/variables";
import { encodeMemory } from "../../records/memory";
import type { Say } from "../../local/process";
import type { RemoteProgram } from "../../records/roster";
import { visitAll } from "../../wipe/visits";
import { performPatiently } from "../../shell/perform";
import { planRelease } from "./plan";
import type { ReleaseMemory, ReleaseRequest, ReleaseResult } from "../../records/prepare-request";

export async function release(
  request: ReleaseRequest,
  before: ReleaseMemory | undefined,
  remote: RemoteProgram,
  say: Say,
): Promise<string> {
  const { claim, removal } = request;
  const inLedger = removal
    ? new Report(await performPatiently(removal.member, removal.stdin, say)).all("keep")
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
