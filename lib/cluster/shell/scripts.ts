// Reads the package's scripts, and makes the stdin of the steps that bring their own.
import { readFileSync } from "node:fs";
import { scriptFile } from "../../package-files";
import { compress } from "../../text/compress";
import type { KeptScripts, ShellProgram } from "./program";
import { BASE_SCRIPTS, valuesOf } from "./program";
import { assignments, RUN_STDIN, stepInput } from "./variables";

/** Without comments and indentation. */
export function scriptText(name: string): string {
  return readFileSync(scriptFile(name), "utf8").replace(/^[ \t]*(#.*\n|\n)?/gm, "");
}

/** The named scripts, after those that every step needs. */
export function programText(scripts: string[]): string {
  return [...BASE_SCRIPTS, ...scripts].map(scriptText).join("");
}

/** For a step whose stdin stays in state, and is therefore compressed. */
export function packedInput<Input>(program: ShellProgram<Input>, nodeName: string, input: Input): string {
  const packed = compress(`${assignments(valuesOf(program, nodeName, input))}\n${programText(program.scripts)}`);
  return stepInput({}, `PACKED=$(echo ${packed} | base64 -d | gzip -d) && eval "$PACKED" || exit`, program.entry);
}

/** A program's scripts as a request keeps them. */
export function keptScripts({ scripts }: { scripts: string[] }): KeptScripts {
  return { command: RUN_STDIN, text: programText(scripts) };
}
