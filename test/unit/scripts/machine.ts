// Runs a step's scripts on a make-believe machine. Their system paths are moved under $ROOT, a folder of the test's, and
// PATH has only tools that work on text and files. fakes/ stands in for the rest, so a call that has no stand-in fails.

import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { expect } from "vitest";
import { STATUS } from "../../../lib/cli/programs";
import { nodeScripts } from "../../../lib/cluster/node/scripts";
import { admitProgram } from "../../../lib/cluster/steps/admit/program";
import { DO_KEY_CHORES } from "../../../lib/cluster/steps/keys/program";
import { removeProgram } from "../../../lib/cluster/steps/release/program";
import { RETIRE } from "../../../lib/cluster/steps/retire/program";
import { SETTLE } from "../../../lib/cluster/steps/settle/program";
import { WIPE } from "../../../lib/cluster/wipe/program";
import { SCRIPT_NAMES, sourceOf } from "../linking/syntax";
import { SHARED, shell } from "./shell";

const TOOLS =
  `base64 cat chmod cmp cp cut date echo find grep gzip head install ln mkdir mkfifo mv od openssl readlink rm rmdir
  sed sha256sum sort stat tac tail touch tr xargs`
    .split(/\s+/)
    .map((tool) => [tool, process.env.PATH.split(delimiter).find((folder) => existsSync(join(folder, tool)))]);

const PROGRAMS = {
  worker: nodeScripts("worker"),
  "control-plane": nodeScripts("control-plane"),
  cli: STATUS.scripts,
  "pool admit": admitProgram("worker").scripts,
  "control-plane admit": admitProgram("control-plane").scripts,
  "pool removal": removeProgram("worker").scripts,
  "control-plane removal": removeProgram("control-plane").scripts,
  "pool settle": SETTLE.worker.scripts,
  settle: SETTLE["control-plane"].scripts,
  keys: DO_KEY_CHORES.scripts,
  retire: RETIRE.scripts,
  wipe: WIPE.scripts,
};
export type Program = keyof typeof PROGRAMS;

const SYSTEM_PATH = /(?<![\w}/.*-])\/(etc|var|run|opt|usr|sys|proc|root)\//g;
const REFUSAL = /(?<![\w-]|report )(problem|failed|die) (?=["'$\w])/;

/** A script's lines, each with the place, as "file:line", where it calls `problem`, `failed` or `die`. */
function linesOf(name) {
  return sourceOf(name)
    .split("\n")
    .map((text, index) => {
      const at = text.search(REFUSAL);
      const refuses = at >= 0 && !/^\s*#/.test(text) && text.slice(0, at).split('"').length % 2 === 1;
      return { text, place: refuses ? `${name}.sh:${index + 1}` : undefined };
    });
}

/** Every line of the scripts that refuses. */
export function refusalsInScripts() {
  return SCRIPT_NAMES.flatMap(linesOf).filter(({ place }) => place);
}

const texts = new Map();
function textOf(program: Program) {
  if (!texts.has(program)) {
    const lines = [...SHARED, ...PROGRAMS[program]].flatMap(linesOf);
    const traced = lines.map(({ text, place }) => (place ? text.replace(REFUSAL, `refusing_at ${place} $&`) : text));
    texts.set(program, traced.join("\n"));
  }
  return texts.get(program);
}

/** Runs pieces of bash in order, on a new machine. `stdout` is without `say`'s lines, and `calls` is what was changed. */
export function attemptOn(program: Program, ...code: string[]) {
  const { folder, attempt } = shell();
  mkdirSync(join(folder, "bin"));
  for (const [tool, from] of TOOLS) symlinkSync(join(from, tool), join(folder, "bin", tool));
  writeFileSync(join(folder, "program.sh"), textOf(program).replace(SYSTEM_PATH, `${folder}/root$&`));
  const fakes = ["machine", "cluster", "etcd"].map(
    (name) => `source "${resolve(`test/unit/scripts/fakes/${name}.sh`)}"`,
  );
  const prologue = ["PATH=$PWD/bin ROOT=$PWD/root", "source ./program.sh", ...fakes];
  const { status, stdout, stderr } = attempt([...prologue, ...code, "stop_on_problems"].join("\n"));
  const lines = (name) => {
    const path = join(folder, "work", name);
    return existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  };
  expect(lines("unexpected"), "calls that have no stand-in").toEqual([]);
  expect(stderr).not.toMatch(/unbound variable|syntax error/);
  const [failure, reports, calls, places] = ["failure", "result", "calls", "places"].map(lines);
  const printed = stdout.replace(/^--- .*\n/gm, "").replace(/\n$/, "");
  return { status, stdout: printed, stderr, failure, reports, calls, places };
}

/** The same, for code that must succeed. */
export function runOn(program: Program, ...code: string[]) {
  const outcome = attemptOn(program, ...code);
  expect({ status: outcome.status, failure: outcome.failure }, outcome.stderr).toEqual({ status: 0, failure: [] });
  return outcome;
}

/** Whether the last piece, a condition, is true. */
export function holdsOn(program: Program, ...code: string[]) {
  return runOn(program, ...code.slice(0, -1), `if ${code.at(-1)}; then report holds yes; fi`).reports.includes(
    "holds=yes",
  );
}
