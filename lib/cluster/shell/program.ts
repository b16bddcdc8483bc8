// How a step's scripts reach a machine.
import { readFileSync } from "node:fs";
import { gzipSync } from "fflate";
import { quote } from "../../text/shell-quote";
import { assignments, stepInput, type Variables } from "./variables";
import { scriptFile } from "../../package-files";

/** The SSH command of every step. It is short because every error prints it. */
export const RUN_STDIN = `bash -c 'SCRIPT=$(cat); eval "$SCRIPT"'`;

/** A file of scripts/, without comments and indentation. */
export function script(name: string): string {
  return readFileSync(scriptFile(name), "utf8").replace(/^[ \t]*(#.*\n|\n)?/gm, "");
}

/** The named scripts, after those that every step needs. */
export function scripts(...names: string[]): string {
  return ["sudo", "base", "waits", "waivers", "turns", "claims", "marker", ...names].map(script).join("");
}

/** Lines of bash that put those scripts in SCRIPTS and load them. */
export function loadScripts(...names: string[]): string {
  return `SCRIPTS=${quote(scripts(...names))}\neval "$SCRIPTS" || exit`;
}

/** For what stays in state: gzip in base64. fflate, unlike zlib, packs alike everywhere. */
export function compress(text: string): string {
  return Buffer.from(gzipSync(Buffer.from(text), { level: 6, mtime: 0 })).toString("base64");
}

/** The input of a step that brings its own scripts. */
export function packedInput(variables: Variables, names: string[], call: string): string {
  const packed = compress(`${assignments(variables)}\n${scripts(...names)}`);
  return stepInput({}, `PACKED=$(echo ${packed} | base64 -d | gzip -d) && eval "$PACKED" || exit`, call);
}
