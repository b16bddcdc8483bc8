// Runs wipe.sh on a machine.

import { runOverSsh } from "../../ssh/client";
import type { Trouble } from "../../ssh/outcome";
import type { Target } from "../../ssh/target";
import type { Answer } from "../shell/answer";
import { readAnswer } from "../shell/answer";
import type { KeptScripts } from "../shell/program";
import { inputWithText } from "../shell/program";
import type { WipeCall, WipeResult } from "./program";
import { WIPE, WIPE_ANSWER } from "./program";

const WIPE_SECONDS = 900;

export type WipeAnswer = Partial<Answer<typeof WIPE_ANSWER>> & { kind: "done"; result: WipeResult };

export async function callWipe(target: Target, remote: KeptScripts, call: WipeCall): Promise<WipeAnswer | Trouble> {
  const stdin = inputWithText(WIPE, remote.text, call.name ?? "", call);
  const run = { command: remote.command, stdin, limitSeconds: WIPE_SECONDS, retries: call.retries };
  const outcome = await runOverSsh(target, run);
  if (outcome.kind !== "done") return outcome;
  const { result, ...marker } = readAnswer(WIPE_ANSWER, outcome.stdout);
  return result ? { kind: "done", result, ...marker } : { kind: "failed", reason: "the script ended without a result" };
}
