// The program of the local steps that have no delete. ../commands/from-package.ts makes their resources.

import { text } from "node:stream/consumers";
import { decompress } from "../../text/decode";
import { nodeTarget } from "../plan/plan";
import type { PrepareRequest } from "../records/prepare-request";
import { performPatiently } from "../shell/perform";
import { keptScripts } from "../shell/scripts";
import type { JoinRequest } from "../steps/join/run";
import { joinWorkers } from "../steps/join/run";
import type { KeysRequest } from "../steps/keys/run";
import type { ReleaseRequest } from "../steps/release/run";
import { release } from "../steps/release/run";
import { WIPE } from "../wipe/program";
import { recall, runLocalStep } from "./process";

export type PackageRequest = PrepareRequest | JoinRequest | KeysRequest | ReleaseRequest;

runLocalStep({ outputIsKept: true }, async (say) => {
  const request: PackageRequest = JSON.parse(decompress(await text(process.stdin)));
  if (request.step === "join") return joinWorkers(request, recall(), say);
  if (request.step === "release") return release(request, recall(), keptScripts(WIPE), say);
  // These two take longer to load than the other steps take to run.
  if (request.step === "keys") {
    const { changeKeys }: typeof import("../steps/keys/run") = require("../steps/keys/run");
    return changeKeys(request, recall(), say);
  }
  const { prepareInput }: typeof import("../steps/prepare/program") = require("../steps/prepare/program");
  return performPatiently(nodeTarget(request.plan), prepareInput(request), say);
});
