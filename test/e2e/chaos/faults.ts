// Brings a fault down on a running `up`, and lifts it again.
import { setTimeout as sleep } from "node:timers/promises";
import type { Fault } from "./steps";

/** The longest that any run may take. */
export const RUN_LIMIT_SECONDS = 900;

/** How long a run may go on after its fault. The real command plugin waits for ever on a dead connection. */
const PATIENCE_SECONDS = 45;

/** The lab's commands that bring and lift each fault. */
const ON_MACHINE = {
  powerCut: ["stop", "start"],
  cutCable: ["cut", "mend"],
  freeze: ["freeze", "thaw"],
  fullDisk: ["fill", "free"],
};

/** The lines in which a step begins, says what it does or ends. Those that Pulumi prints as time passes do not count. */
export function progressLines(output: string): string[] {
  return output.split("\n").filter((line) => /^\s*[-+~]+\s+command:/.test(line));
}

async function strike(lab, run, fault) {
  if (fault.kind === "kill") return run.kill();
  if (fault.kind === "ctrlC") return run.interrupt({ limitSeconds: PATIENCE_SECONDS });
  if (fault.kind === "ctrlCTwice") return run.interrupt({ twice: true, limitSeconds: PATIENCE_SECONDS });
  const [bring, lift] = ON_MACHINE[fault.kind];
  await lab[bring](fault.machine);
  await sleep(fault.seconds * 1000);
  await lab[lift](fault.machine);
  return run.end(PATIENCE_SECONDS);
}

/**
 * Runs `up` under a fault, and returns once the run is over and every machine answers. If the run ends before the
 * fault's moment, the fault comes right after it. `struckAfter` is the last line of progress before the fault.
 */
export async function upWithFault(lab, stack, fault: Exclude<Fault, { kind: "olderState" }>) {
  const run = stack.begin();
  const deadline = Date.now() + RUN_LIMIT_SECONDS * 1000;
  const isDue = (output) => progressLines(output).length >= fault.at.line || Date.now() > deadline;
  if (await run.reaches(isDue)) await sleep(fault.at.ms);
  const struckAfter = run.isOver() ? "the end of the run" : progressLines(run.printed()).at(-1)?.trim();
  try {
    return { ...(await strike(lab, run, fault)), struckAfter };
  } catch (error) {
    await run.kill();
    throw error;
  }
}
