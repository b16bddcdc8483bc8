// Calls the functions of the programs that run on machines, and reads their answers.
import { Report, stepInput } from "../model/step-text";
import type { RemoteProgram, Target } from "./protocol";
import { runOverSsh } from "./ssh";
import type { Trouble } from "./ssh-outcome";

const WIPE_SECONDS = 900;
const AT_ONCE = 20;
/** By default sshd starts to drop connections when ten are logging in. */
const AT_ONCE_VIA_BASTION = 8;
const RESULTS = ["wiped", "stopped", "blank", "kept", "shared", "foreign", "inspected"] as const;

export interface WipeCall {
  mode: "destroy" | "release" | "stop" | "reset" | "inspect";
  name?: string;
  claim?: string;
  keep?: string[];
  retries?: number;
}

export interface WipeAnswer {
  kind: "done";
  result: (typeof RESULTS)[number];
  owner?: string;
  name?: string;
  role?: string;
  member?: boolean;
}

export async function callWipe(target: Target, remote: RemoteProgram, call: WipeCall): Promise<WipeAnswer | Trouble> {
  const { mode, name = "", claim = "", keep = [], retries } = call;
  const stdin = stepInput(
    { MODE: mode, NODE_NAME: name, CLAIM: claim, KEEP: keep.join(" ") },
    remote.text,
    "step_wipe",
  );
  const outcome = await runOverSsh(target, { command: remote.command, stdin, limitSeconds: WIPE_SECONDS, retries });
  if (outcome.kind !== "done") return outcome;

  const report = new Report(outcome.stdout);
  const field = (key: string): string | undefined => report.all(key).at(-1);
  const result = RESULTS.find((known) => known === field("result"));
  if (!result) return { kind: "failed", reason: "the script ended without a result" };
  const member = field("member") === undefined ? undefined : field("member") === "yes";
  return { kind: "done", result, owner: field("owner"), name: field("name"), role: field("role"), member };
}

/** Like Promise.all over `map`, with a bound on the connections that are open at once. */
export async function onEach<T extends Target, R>(targets: T[], work: (target: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = targets.entries();
  const lane = async (): Promise<void> => {
    for (const [index, target] of queue) results[index] = await work(target);
  };
  const lanes = targets.some((target) => target.ssh?.proxy) ? AT_ONCE_VIA_BASTION : AT_ONCE;
  await Promise.all(Array.from({ length: lanes }, lane));
  return results;
}
