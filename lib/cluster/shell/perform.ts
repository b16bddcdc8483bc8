// Runs a step on a machine through OpenSSH, with its progress shown as it comes.

import { type Run, runOverSsh } from "../../ssh/client";
import { connection } from "../../ssh/login";
import type { NamedTarget, Target } from "../../ssh/target";
import type { Say } from "../local/process";
import { RUN_STDIN } from "./variables";

/** Longer than all the waits of any step, each of which has its own limit. */
const LIMIT_SECONDS = 6 * 3600;

/** Returns the step's report. Its error holds the whole of the step's own explanation. */
export async function perform(machine: NamedTarget, how: Partial<Run>, say: Say): Promise<string> {
  const { name, host } = machine;
  const explanation: string[] = [];
  let [unfinished, begun, failing] = ["", false, false];
  // A step names its node in each line of progress, and leaves a line blank before it explains a failure.
  // A login banner may have blank lines too.
  const onStderr = (text: string): void => {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() as string;
    for (const line of lines) {
      if (line === "" || explanation.length > 0) explanation.push(line);
      failing ||= begun && line === "";
      if (failing || !line.startsWith(`${name}: `)) continue;
      begun = true;
      say(line);
    }
  };
  const outcome = await runOverSsh(machine, {
    command: RUN_STDIN,
    stdin: "",
    limitSeconds: LIMIT_SECONDS,
    onStderr,
    ...how,
  });
  if (outcome.kind === "done") return outcome.stdout;
  throw new Error((outcome.ranToEnd && explanation.join("\n").trim()) || `${name} (${host}): ${outcome.reason}`);
}

/** How to dial a machine that may still be booting. */
export function patiently(machine: NamedTarget, say: Say): { target: Target; run: Partial<Run> } {
  const ssh = connection(machine.host, machine.ssh);
  const onWait: Run["onWait"] = ({ reason }) => say(`${machine.name}: waiting for SSH, since ${reason}`);
  return {
    target: { host: machine.host, ssh, timeoutFactor: machine.timeoutFactor },
    run: { onWait, retries: ssh.dialErrorLimit },
  };
}

/** Like `perform`, on a machine that may still be booting. */
export function performPatiently(machine: NamedTarget, stdin: string, say: Say): Promise<string> {
  const { target, run } = patiently(machine, say);
  return perform({ ...target, name: machine.name }, { ...run, stdin }, say);
}
