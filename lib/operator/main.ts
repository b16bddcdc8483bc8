// The program of the steps that have a delete. It is bundled and kept in state, so that a delete needs only Node and
// OpenSSH. It may import Node's own modules and files that do the same, and nothing else.
import { randomUUID } from "node:crypto";
import { type Packed, unpack } from "./encoding";
import { recall, runLocalStep, type Say } from "./local-step";
import type { Phase, Request, Roster, RosterRequest } from "./protocol";
import { retire } from "./retire";
import { emptyRoster, encodeRoster, nextRoster, planDestroy } from "./roster";
import { visitAll } from "./visits";

function record({ machines, wipe }: RosterRequest): string {
  const before = recall<Roster>() ?? emptyRoster(randomUUID());
  return encodeRoster(nextRoster(before, machines, wipe), before.nextSerial);
}

async function destroy({ claim, wipe, machines, remote }: RosterRequest, say: Say): Promise<void> {
  if (!wipe) return;
  const visits = planDestroy({ ...(recall<Roster>() ?? emptyRoster("")), listed: machines });
  const howToGoOn =
    "Remove the cause and run the command again. The logins come from the last `pulumi up`, so a new one needs an `up` first. " +
    "To leave these machines as they are, run `pulumi state delete` on this resource's URN, then the command again.";
  await visitAll(visits, { remote, call: { mode: "destroy", claim }, howToGoOn }, say);
}

/** Called by the loader. */
export function main(phase: Phase, input: Packed): Promise<void> {
  return runLocalStep(phase === "up", async (say) => {
    const request = unpack<Request>(input);
    if (request.step === "retire") await retire(request, say);
    else if (phase === "up") return record(request);
    else await destroy(request, say);
    return "";
  });
}
