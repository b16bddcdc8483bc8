// Runs the companion command's steps on a stack's machines.
import { Report, type Variables } from "../model/step-text";
import { runOverSsh } from "../operator/ssh";
import type { Trouble } from "../operator/ssh-outcome";
import { perform } from "../runner/perform";
import { operatorInput } from "../steps/on-node";
import { RUN_STDIN } from "../steps/remote";
import type { StackMachine } from "./stack";

export type Answer = { kind: "done"; report: Report } | Trouble;

/** A step that changes nothing. A machine that was never prepared under this name reports the state "unprepared". */
export async function ask(machine: StackMachine, step: "status" | "look"): Promise<Answer> {
  const stdin = operatorInput(step, machine.name);
  const outcome = await runOverSsh(machine, { command: RUN_STDIN, stdin, limitSeconds: 120, retries: 0 });
  return outcome.kind === "done" ? { kind: "done", report: new Report(outcome.stdout) } : outcome;
}

/** Work that must succeed. */
export async function performStep(machine: StackMachine, step: string, variables: Variables = {}): Promise<Report> {
  return new Report(await perform(machine, { stdin: operatorInput(step, machine.name, variables) }, console.error));
}
