// The steps that run the scripts which `prepare` has left on a node, so that their stdin in state is a few lines.

import { quote } from "../../text/shell-quote";
import type { ShellProgram } from "../shell/program";
import { valuesOf } from "../shell/program";
import { stepInput } from "../shell/variables";
import type { Facts } from "../steps/prepare/facts";
import { installedScript } from "./files";

/** What such a step knows of the `prepare` that it follows. */
export type Preparation = Pick<Facts, "nonce" | "stamp">;

/** `prepare` has already explained a sudo that does not work, so this is shorter than sudo.sh. */
const AS_ROOT = '((EUID == 0)) || { printf %s "$SCRIPT" | sudo -n bash -c "$BASH_EXECUTION_STRING"; exit; }';

export function installedInput<Input>(program: ShellProgram<Input>, nodeName: string, input: Input): string {
  const gone = `${nodeName}: the machine was wiped since it was prepared. Set its id, or the component's reconcile, to any new text.`;
  return stepInput(
    valuesOf(program, nodeName, input),
    AS_ROOT,
    `F=${installedScript(nodeName)}`,
    `[ -f "$F" ] || { echo ${quote(gone)} >&2; exit 1; }`,
    `source "$F" ${program.entry}`,
  );
}
