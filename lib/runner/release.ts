// Wipes the machines that have left the list.
import { encodeMemory } from "../operator/encoding";
import type { Say } from "../operator/local-step";
import type { RemoteProgram } from "../operator/protocol";
import { visitAll } from "../operator/visits";
import { planRelease } from "./release-plan";
import type { ReleaseMemory, ReleaseRequest, ReleaseResult } from "./requests";

export async function release(
  request: ReleaseRequest,
  before: ReleaseMemory | undefined,
  remote: RemoteProgram,
  say: Say,
): Promise<string> {
  const { claim } = request;
  const { visits, keep, forgotten, memory } = planRelease(request, before);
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
