// Runs a command on a machine through OpenSSH's client.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { CREDENTIAL_FILES, type Hop, sshFiles } from "./files";
import { isLoggedIn, type Outcome, outcomeOf, type Trouble } from "./outcome";
import { Refusals } from "./refused-logins";
import type { Target } from "./target";
import { timeoutFactorOf } from "./target";

/** Each as one line, such as `ssh-ed25519 AAAA...`. */
export type HostKeys = Partial<Record<Hop, string>>;

export interface Run {
  command: string;
  stdin: string;
  /** Files that take the place of `stdin` and of the outcome's `stdout`. */
  files?: {
    stdin?: string;
    stdout?: string;
    /** The part of stdout to save, if not all of it. */
    pickFromStdout?: (stdout: AsyncIterable<Buffer>) => AsyncIterable<Buffer>;
  };
  limitSeconds: number;
  /** How often to dial again while the machine is unreachable. A lower `dialErrorLimit` wins. */
  retries?: number;
  /** For a machine that may be booting. With it, a refused login is tried again too. */
  onWait?: (trouble: Trouble) => void;
  onStderr?: (text: string) => void;
  /** After each dial, whether or not it logged in. */
  onHostKeys?: (keys: HostKeys) => void;
}

/**
 * Ctrl-C makes Pulumi kill this process outright. A watcher then sees descriptor 3 close, removes the folder and ends ssh,
 * which tells the step on the machine that its run is over.
 */
const WATCHED_SSH = '(read -r _ <&3; rm -rf "$0"; kill -KILL 0) >/dev/null 2>&1 & exec /bin/sh machine.sh 3<&-';

const RETRIES = 2;
const KEPT_OUTPUT = 4 * 1024 * 1024;
const LONGEST_TIMER = 2 ** 31 - 1;

/** Makes a signal end the process through its exit handlers, which stop ssh and remove the keys. */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

const cleanups = new Set<() => void>();
process.on("exit", () => {
  for (const cleanup of cleanups) cleanup();
});

/** Ends ssh together with the ssh that it started for the bastion. */
function stop(child: ChildProcess | undefined): void {
  if (child?.pid === undefined) return;
  try {
    process.kill(-child.pid, "SIGKILL");
  } catch {
    // They have ended already.
  }
}

async function dial(target: Target, run: Run): Promise<Outcome> {
  const folder = mkdtempSync(join(tmpdir(), "pulumi-kubeadm-"));
  let child: ChildProcess | undefined;
  let timer: NodeJS.Timeout | undefined;
  const cleanup = (): void => {
    stop(child);
    rmSync(folder, { recursive: true, force: true });
  };
  const logOf = (hop: Hop, kind = "log"): string => {
    const path = join(folder, `${hop}.${kind}`);
    return existsSync(path) ? readFileSync(path, "utf8") : "";
  };
  cleanups.add(cleanup);
  try {
    for (const { name, content, mode } of sshFiles(target, run.command)) {
      writeFileSync(join(folder, name), content, { mode });
    }
    // The bare environment keeps the step's memory, which holds logins, from ssh. Detached, it has no terminal to ask.
    const ssh = spawn("/bin/sh", ["-c", WATCHED_SSH, folder], {
      cwd: folder,
      env: { PATH: process.env.PATH },
      detached: true,
      stdio: ["pipe", "pipe", "pipe", "pipe"],
    });
    child = ssh;
    let stdout = "";
    let stderr = "";
    let timedOutAfterSeconds: number | undefined;
    const toSave = run.files?.pickFromStdout?.(ssh.stdout) ?? ssh.stdout;
    const saved = run.files?.stdout && pipeline(toSave, createWriteStream(run.files.stdout, { mode: 0o600 }));
    if (!saved) {
      ssh.stdout.setEncoding("utf8").on("data", (text: string) => {
        stdout = (stdout + text).slice(-KEPT_OUTPUT);
      });
    }
    let loggedIn = false;
    ssh.stderr.setEncoding("utf8").on("data", (text: string) => {
      // A process that is killed cleans nothing up, so the keys go as soon as they have done their work.
      if (!loggedIn && isLoggedIn(logOf("machine"))) {
        loggedIn = true;
        for (const name of CREDENTIAL_FILES) rmSync(join(folder, name), { force: true });
      }
      stderr = (stderr + text).slice(-KEPT_OUTPUT);
      run.onStderr?.(text);
    });
    // An ssh that cannot log in closes its stdin unread. Its status tells the story.
    pipeline(run.files?.stdin ? createReadStream(run.files.stdin) : [run.stdin], ssh.stdin).catch(() => {});
    const limitSeconds = run.limitSeconds * timeoutFactorOf(target);
    const giveUp = (): void => {
      timedOutAfterSeconds = limitSeconds;
      stop(ssh);
    };
    timer = setTimeout(giveUp, Math.min(limitSeconds * 1000, LONGEST_TIMER));
    // A bastion's ssh that is still dialling would hold stderr open.
    ssh.on("exit", () => stop(ssh));
    const [[status]] = await Promise.all([once(ssh, "close"), saved]);
    const keyOf = (hop: Hop): string | undefined => /^\S+ (\S+ \S+)/.exec(logOf(hop, "known"))?.[1];
    run.onHostKeys?.({ machine: keyOf("machine"), bastion: keyOf("bastion") });
    const logs = { machineLog: logOf("machine"), bastionLog: logOf("bastion") };
    const passwordsSent = { machine: logOf("machine", "sent").length, bastion: logOf("bastion", "sent").length };
    return outcomeOf({ status, timedOutAfterSeconds, stdout, stderr, passwordsSent, ...logs });
  } finally {
    clearTimeout(timer);
    cleanups.delete(cleanup);
    cleanup();
  }
}

export async function runOverSsh(target: Target, run: Run): Promise<Outcome> {
  const { onWait, retries = RETRIES } = run;
  const refusals = new Refusals(target);
  for (let attempt = 0; ; attempt++) {
    const dialled = await dial(refusals.nextTarget(), run);
    if (dialled.kind !== "unreachable" && dialled.kind !== "refused") return dialled;
    const outcome = refusals.note(dialled);
    if (outcome.kind === "refused" && (!onWait || refusals.areFinal())) return outcome;
    if (attempt >= retries || attempt === target.ssh?.dialErrorLimit) return outcome;
    if (attempt === 0) onWait?.(outcome);
    await sleep(Math.min(1000 * (attempt + 1), 4000));
  }
}
