// The program of the steps that have a delete. It is bundled and kept in state, so that a delete needs only Node and
// OpenSSH. It may import Node's own modules and files that do the same, and nothing else.

import type { Packed } from "../records/memory";
import { unpack } from "../records/memory";
import type { NoticeRequest } from "../steps/notice/run";
import { giveNotice } from "../steps/notice/run";
import type { RetireRequest } from "../steps/retire/run";
import { recordRetire, retire } from "../steps/retire/run";
import type { RosterRequest } from "../steps/roster/run";
import { deleteRoster, recordRoster } from "../steps/roster/run";
import type { Phase } from "./process";
import { runLocalStep } from "./process";

export type StateRequest = RosterRequest | RetireRequest | NoticeRequest;

/** Called by the loader in ../commands/from-state.ts. */
export function main(phase: Phase, input: Packed): Promise<void> {
  return runLocalStep({ outputIsKept: phase !== "delete" }, async (say) => {
    const request = unpack<StateRequest>(input);
    if (request.step === "notice") await giveNotice(request);
    else if (request.step === "retire" && phase !== "delete") return recordRetire(request, phase, say);
    else if (request.step === "retire") await retire(request, say);
    else if (phase !== "delete") return recordRoster(request, say);
    else await deleteRoster(request, say);
    return "";
  });
}
