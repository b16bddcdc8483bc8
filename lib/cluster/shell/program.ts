// The contract between a step's TypeScript and its bash. test/unit/linking checks each program against its scripts:
// every function that can be called is defined, every variable that is read is given, every one that is given is read,
// and the keys that are reported are those of the answer.

import { mapValues } from "../../text/order";
import type { Fields } from "./answer";
import type { Scalar, Value, Values } from "./variables";
import { stepInput } from "./variables";

/** For each variable, how its value is taken from the step's input. */
export type Variables<Input> = Record<string, (input: Input) => Value>;

export interface ShellProgram<Input, F extends Fields = Fields> {
  /** The bash function that is called. */
  entry: string;
  /** By their path under lib/, without ".sh". BASE_SCRIPTS come before them. */
  scripts: string[];
  /** Every program also gets NODE_NAME, the node on which it runs. */
  variables: Variables<Input>;
  /** It also gets the settings that `prepare` has left on the node. */
  readsNodeSettings?: boolean;
  /** Values that no script reads. They are part of the input so that Pulumi runs the step again when they change. */
  rerunOn?(input: Input): Scalar[];
  answer: F;
}

export const BASE_SCRIPTS = [
  "cluster/shell/sudo",
  "cluster/shell/base",
  "cluster/shell/waits",
  "cluster/shell/waivers",
  "cluster/shell/turns",
  "cluster/records/claims",
  "cluster/records/marker",
  "cluster/records/identity",
];

export function valuesOf<Input>(program: ShellProgram<Input>, nodeName: string, input: Input): Values {
  return {
    NODE_NAME: nodeName,
    ...mapValues(program.variables, (take) => take(input)),
    ...(program.rerunOn && { RERUN_ON: program.rerunOn(input) }),
  };
}

/** The stdin that runs a program, given the text of its scripts. */
export function inputWithText<Input>(
  program: ShellProgram<Input>,
  text: string,
  nodeName: string,
  input: Input,
): string {
  return stepInput(valuesOf(program, nodeName, input), text, program.entry);
}

/** The text of a program's scripts as a request keeps it in state, and the SSH command that runs its stdin. */
export interface KeptScripts {
  command: string;
  text: string;
}
