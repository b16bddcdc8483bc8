// Runs OpenSSH's client on this process's own stdin, stdout and stderr.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CREDENTIAL_FILES, sshFiles } from "./files";
import type { Trouble } from "./outcome";
import { isLoggedIn, outcomeOf } from "./outcome";
import type { Target } from "./target";

const SSH_FAILED = 255;

export interface Ending {
  /** The remote command's. */
  status: number;
  /** Why there was no login. */
  trouble?: Trouble;
}

/** An empty command gives a shell. */
export async function attachOverSsh(target: Target, command: string, withTerminal: boolean): Promise<Ending> {
  const folder = mkdtempSync(join(tmpdir(), "pulumi-kubeadm-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const { name, content, mode } of sshFiles(target, command, withTerminal))
    writeFileSync(join(folder, name), content, { mode });
  const read = (name: string): string =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "";

  // A session may last for hours, so the keys go as soon as they have done their work.
  const forgetKeys = setInterval(() => {
    if (!isLoggedIn(read("machine.log"))) return;
    clearInterval(forgetKeys);
    for (const name of CREDENTIAL_FILES) rmSync(join(folder, name), { force: true });
  }, 200);
  const ssh = spawn("/bin/sh", ["machine.sh"], {
    cwd: folder,
    env: { PATH: process.env.PATH, TERM: process.env.TERM },
    stdio: "inherit",
  });
  process.on("exit", () => ssh.kill());
  const [status] = await once(ssh, "close").finally(() => clearInterval(forgetKeys));

  const logs = { machineLog: read("machine.log"), bastionLog: read("bastion.log") };
  if (isLoggedIn(logs.machineLog)) return { status: status ?? SSH_FAILED };
  const passwordsSent = { machine: read("machine.sent").length, bastion: read("bastion.sent").length };
  return {
    status: SSH_FAILED,
    trouble: outcomeOf({ status, stdout: "", stderr: "", passwordsSent, ...logs }) as Trouble,
  };
}
