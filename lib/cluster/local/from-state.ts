// The program of the steps that have a delete. It is bundled and kept in state, so that a delete needs only Node and
// OpenSSH. It may import Node's own modules and files that do the same, and nothing else.
import { type Packed, unpack } from "../records/memory";
import { runLocalStep } from "./process";
import type { Phase, Request } from "../records/roster";
import { recordRetire, retire } from "../steps/retire/run";
import { deleteRoster, giveNotice, recordRoster } from "../steps/roster/run";

/** Called by the loader. */
export function main(phase: Phase, input: Packed): Promise<void> {
  return runLocalStep(phase !== "delete", async (say) => {
    const request = unpack<Request>(input);
    if (request.step === "notice") await giveNotice(request);
    else if (request.step === "retire" && phase !== "delete") return recordRetire(request, phase, say);
    else if (request.step === "retire") await retire(request, say);
    else if (phase !== "delete") return recordRoster(request, say);
    else await deleteRoster(request, say);
    return "";
  });
}
