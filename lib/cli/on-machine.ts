// Runs the companion command's steps on a stack's machines.

import type { Answer, Fields } from "../cluster/shell/answer";
import { readAnswer } from "../cluster/shell/answer";
import { perform } from "../cluster/shell/perform";
import type { ShellProgram } from "../cluster/shell/program";
import { RUN_STDIN } from "../cluster/shell/variables";
import { runOverSsh } from "../ssh/client";
import type { Trouble } from "../ssh/outcome";
import { cliInput } from "./programs";
import type { StackMachine } from "./stack";

/** `receivedAt` is by this computer's clock, in seconds. */
export type Reply<Report> = { kind: "done"; report: Report; receivedAt: number } | Trouble;

/** A step that changes nothing. The machine is dialled once. */
export async function ask<F extends Fields>(
  machine: StackMachine,
  program: ShellProgram<undefined, F>,
): Promise<Reply<Answer<F>>> {
  const stdin = cliInput(program, machine.name, undefined);
  const outcome = await runOverSsh(machine, { command: RUN_STDIN, stdin, limitSeconds: 120, retries: 0 });
  if (outcome.kind !== "done") return outcome;
  return { kind: "done", report: readAnswer(program.answer, outcome.stdout), receivedAt: Date.now() / 1000 };
}

/** Work that must succeed. */
export async function performStep<Input, F extends Fields>(
  machine: StackMachine,
  program: ShellProgram<Input, F>,
  input: Input,
): Promise<Answer<F>> {
  const stdin = cliInput(program, machine.name, input);
  return readAnswer(program.answer, await perform(machine, { stdin }, console.error));
}

/** Tries the machines that are not offline in turn. `ifAllFail` begins the error, if none succeeds. */
export async function performOnFirst<Input, F extends Fields>(
  machines: StackMachine[],
  program: ShellProgram<Input, F>,
  { input, ifAllFail }: { input: Input; ifAllFail: string },
): Promise<[StackMachine, Answer<F>]> {
  const failures: string[] = [];
  for (const machine of machines.filter(({ offline }) => !offline)) {
    try {
      return [machine, await performStep(machine, program, input)];
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  throw new Error([ifAllFail, ...failures].join("\n"));
}
