import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { BASE_SCRIPTS } from "../../../lib/cluster/shell/program";

/** Without SHLVL, bash takes Node's pipes for a remote login and reads the developer's .bashrc. */
export const BASH_ENVIRONMENT = { PATH: process.env.PATH, LC_ALL: "C", SHLVL: "1" };

/** What every step loads, but for the script that calls sudo. */
export const SHARED = BASE_SCRIPTS.filter((name) => !name.endsWith("/sudo"));

/** Bash with the named scripts of lib/cluster loaded, under a step's options, and with a folder of its own in place of the machine's. */
export function shell(...names) {
  const folder = mkdtempSync(join(tmpdir(), "scripts-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const prologue = [
    ...[...SHARED, ...names.map((name) => `cluster/${name}`)].map((name) => `source "$SOURCES/${name}.sh"`),
    "set -euo pipefail; shopt -s inherit_errexit nullglob; umask 022",
    "NODE_NAME=w1 STATE=$PWD/state STAGE=$PWD/stage CONFIG=$PWD/config PROGRAMS=$PWD/programs WORK=$PWD/work",
  ];
  mkdirSync(join(folder, "work"));
  const env = { ...BASH_ENVIRONMENT, SOURCES: resolve("lib") };
  const attempt = (code, ...args) =>
    spawnSync("bash", ["-c", [...prologue, code].join("\n"), "bash", ...args], { cwd: folder, env, encoding: "utf8" });
  const run = (code, ...args) => {
    const { status, stdout, stderr } = attempt(code, ...args);
    expect(status, stderr).toBe(0);
    return stdout.replace(/\n$/, "");
  };
  /** Calls a function as a condition. A missing function is an error, not a no. */
  const holds = (...call) => run('declare -F "$1" >/dev/null; if "$@"; then echo yes; fi', ...call) === "yes";
  return { folder, attempt, run, holds };
}
