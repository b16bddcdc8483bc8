// The program of the local steps that have no delete. It runs from the installed package, so that state holds only
// their requests, and not the scripts and files that are made from them.
import { text } from "node:stream/consumers";
import { decompress } from "../shell/variables";
import { recall, runLocalStep } from "./process";
import { RUN_STDIN } from "../shell/program";
import { wipeProgram } from "../wipe/program";
import { join } from "../steps/join/run";
import { performPatiently } from "../shell/perform";
import { release } from "../steps/release/run";
import type { Request } from "../records/prepare-request";

runLocalStep(true, async (say) => {
  const request: Request = JSON.parse(decompress(await text(process.stdin)));
  if (request.step === "join") return join(request, recall(), say);
  if (request.step === "release") return release(request, recall(), { command: RUN_STDIN, text: wipeProgram() }, say);
  // Rendering takes longer to load than the other steps take to run.
  const { prepareInput }: typeof import("../steps/prepare/program") = require("../steps/prepare/program");
  const { plan } = request;
  return performPatiently(
    { ...plan.node, name: plan.name, timeoutFactor: plan.args.timeoutFactor },
    prepareInput(plan, request),
    say,
  );
});
