// Runs the companion command's steps on a stack's machines.
import { type Run, runOverSsh } from "../operator/ssh";
import type { Trouble } from "../operator/ssh-outcome";
import { operatorInput } from "../steps/on-node";
import { Report, RUN_STDIN, type Variables } from "../steps/remote";
import type { StackMachine } from "./stack";

export type Answer = { kind: "done"; report: Report } | Trouble;

const QUESTION = { limitSeconds: 120, retries: 0 };
const WORK = { limitSeconds: 7200, onStderr: progress };

/** Only the steps' lines of progress: an error's text comes back in the answer. */
function progress(text: string): void {
  process.stderr.write(text.split(/^\n/m)[0] as string);
}

async function run(machine: StackMachine, how: Omit<Run, "command"> & { command?: string }): Promise<Answer> {
  const outcome = await runOverSsh(machine, { command: RUN_STDIN, ...how });
  return outcome.kind === "done" ? { kind: "done", report: new Report(outcome.stdout) } : outcome;
}

/** A step that changes nothing. A machine that was never prepared under this name reports the state "unprepared". */
export function ask(machine: StackMachine, step: "status" | "look"): Promise<Answer> {
  return run(machine, { ...QUESTION, stdin: operatorInput(step, machine.name) });
}

/** Work that must succeed. */
export async function perform(machine: StackMachine, how: Partial<Run>): Promise<Report> {
  const answer = await run(machine, { ...WORK, stdin: "", ...how });
  if (answer.kind !== "done") throw new Error(`${machine.name} (${machine.host}): ${answer.reason}`);
  return answer.report;
}

export function performStep(machine: StackMachine, step: string, variables: Variables = {}): Promise<Report> {
  return perform(machine, { stdin: operatorInput(step, machine.name, variables) });
}
