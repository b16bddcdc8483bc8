// Runs the companion command's steps on a stack's machines.
import { Report, type Variables } from "../cluster/shell/variables";
import { runOverSsh } from "../ssh/client";
import type { Trouble } from "../ssh/outcome";
import { perform } from "../cluster/shell/perform";
import { operatorInput } from "../cluster/node/installed-program";
import { RUN_STDIN } from "../cluster/shell/program";
import type { StackMachine } from "./stack";

/** `receivedAt` is by the operator's clock, in seconds. */
export type Answer = { kind: "done"; report: Report; receivedAt: number } | Trouble;

/** A step that changes nothing. A machine that was never prepared under this name reports the state "unprepared". */
export async function ask(machine: StackMachine, step: "status" | "look"): Promise<Answer> {
  const stdin = operatorInput(step, machine.name);
  const outcome = await runOverSsh(machine, { command: RUN_STDIN, stdin, limitSeconds: 120, retries: 0 });
  return outcome.kind === "done"
    ? { kind: "done", report: new Report(outcome.stdout), receivedAt: Date.now() / 1000 }
    : outcome;
}

/** Work that must succeed. */
export async function performStep(machine: StackMachine, step: string, variables: Variables = {}): Promise<Report> {
  return new Report(await perform(machine, { stdin: operatorInput(step, machine.name, variables) }, console.error));
}

/** Tries the machines that are not offline in turn. `nobody` begins the error, if none succeeds. */
export async function performOnFirst(
  machines: StackMachine[],
  { step, variables, nobody }: { step: string; variables: Variables; nobody: string },
): Promise<[StackMachine, Report]> {
  const failures: string[] = [];
  for (const machine of machines.filter(({ offline }) => !offline)) {
    try {
      return [machine, await performStep(machine, step, variables)];
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  throw new Error([nobody, ...failures].join("\n"));
}
