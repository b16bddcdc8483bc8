// Calls the functions of the programs that run on machines, and reads their answers.
import { connection } from "../../ssh/login";
import { Report, stepInput, type Variables } from "../shell/variables";
import type { Say } from "../local/process";
import type { RemoteProgram, Target } from "../records/roster";
import { type Run, runOverSsh } from "../../ssh/client";
import type { Trouble } from "../../ssh/outcome";

const WIPE_SECONDS = 900;
/** Longer than the wait for the machine's lock. */
const CLAIM_SECONDS = 2000;
const AT_ONCE = 20;
/** By default sshd starts to drop connections when ten are logging in. */
const AT_ONCE_VIA_BASTION = 8;
/** What scripts/wipe.sh answers. "member" and "unknown" are what the machine's cluster said of it. */
const RESULTS = [
  "wiped",
  "stopped",
  "blank",
  "kept",
  "shared",
  "replaced",
  "foreign",
  "member",
  "unknown",
  "inspected",
] as const;

/** scripts/wipe.sh explains the modes. */
export interface WipeCall {
  mode: "destroy" | "leave" | "release" | "stop" | "reset" | "inspect";
  name?: string;
  claim?: string;
  /** The id of the roster that is being deleted. */
  holder?: string;
  doomedCluster?: string;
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
  /** Another component, stack or roster claims it as well as the caller. */
  livesOn?: boolean;
}

export async function callWipe(target: Target, remote: RemoteProgram, call: WipeCall): Promise<WipeAnswer | Trouble> {
  const { mode, name = "", claim = "", holder, doomedCluster, keep = [], retries } = call;
  const stdin = stepInput(
    { MODE: mode, NODE_NAME: name, CLAIM: claim, HOLDER: holder, DOOMED_CLUSTER: doomedCluster, KEEP: keep.join(" ") },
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
  const livesOn = field("livesOn") === "yes";
  return { kind: "done", result, owner: field("owner"), name: field("name"), role: field("role"), member, livesOn };
}

/** How to dial a machine that may still be booting. */
export function patiently(machine: Target & { name: string }, say: Say): { target: Target; run: Partial<Run> } {
  const ssh = connection(machine.host, machine.ssh);
  const onWait: Run["onWait"] = ({ reason }) => say(`${machine.name}: waiting for SSH, since ${reason}`);
  return {
    target: { host: machine.host, ssh, timeoutFactor: machine.timeoutFactor },
    run: { onWait, retries: ssh.dialErrorLimit },
  };
}

/** Runs `step_claim`. Returns why it failed, if it did. */
export async function callClaim(
  machine: Target & { name: string },
  remote: RemoteProgram,
  variables: Variables,
  say: Say,
): Promise<string | undefined> {
  const { target, run } = patiently(machine, say);
  const stdin = stepInput({ ...variables, NODE_NAME: machine.name }, remote.text, "step_claim");
  const outcome = await runOverSsh(target, { ...run, command: remote.command, stdin, limitSeconds: CLAIM_SECONDS });
  return outcome.kind === "done" ? undefined : `${machine.name} (${machine.host}): ${outcome.reason}`;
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
