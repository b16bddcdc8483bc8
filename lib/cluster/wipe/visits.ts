// Visits the machines that a plan names, and says what became of each.
import { randomUUID } from "node:crypto";
import { resetCommand } from "../../ssh/address";
import type { Trouble } from "../../ssh/outcome";
import { onEach } from "../../ssh/parallel";
import type { Say } from "../local/process";
import type { Machine } from "../records/roster";
import type { KeptScripts } from "../shell/program";
import type { WipeAnswer } from "./call";
import { callWipe } from "./call";
import type { WipeCall } from "./program";

export interface Visit extends Machine {
  name: string;
  /**
   * What trouble means. "required": a failure, unless the machine is unreachable. "wanted": a warning.
   * "precaution": nothing, because the machine has most likely been dealt with; it is dialled only once.
   */
  need: "required" | "wanted" | "precaution";
  /** Stop its kubelet and no more, whatever the others get. */
  stopOnly?: boolean;
}

export interface Verdict {
  level: "quiet" | "progress" | "warning" | "failure";
  text: string;
}

type Mode = WipeCall["mode"];

/** Why a machine that answered was left as it is, and what comes before the command that wipes it. */
const LEFT_ALONE: Partial<Record<WipeAnswer["result"], string>> = {
  shared: "another component or stack also claims it. If none uses it any more, run",
  replaced: "a newer roster holds it, as is expected after a replacement. Only if its component is gone, run",
  member:
    "its cluster still has it as a Node or an etcd member. List it again and then take it out of nodes, or take it out of the cluster yourself and run",
  unknown: "it cannot ask its cluster whether it is still a member. If it is not, run",
};

/** `answer` is absent for an offline machine. */
export function verdictOf(visit: Visit, mode: Mode, answer: WipeAnswer | Trouble | undefined): Verdict {
  const who = `${visit.name} (${visit.host})`;
  if (answer?.kind === "done" && !LEFT_ALONE[answer.result]) {
    if (answer.keptVolumes) {
      const text = `${who} was wiped, but for its local volumes in ${answer.keptVolumes}, which are yours to delete.`;
      return { level: "warning", text };
    }
    if (answer.result === "wiped") return { level: "progress", text: `${who} was wiped.` };
    if (answer.result === "stopped") return { level: "progress", text: `${who} had its kubelet stopped.` };
    return { level: "quiet", text: `${who} is ${answer.result}.` };
  }

  const undone = `${who} ${mode === "stop" ? "did not have its kubelet stopped" : "was not wiped"}`;
  const warning = visit.need === "precaution" ? "quiet" : "warning";
  const reset = resetCommand(visit);
  if (answer?.kind === "done") return { level: warning, text: `${undone}: ${LEFT_ALONE[answer.result]}: ${reset}` };
  if (!answer || answer.kind === "unreachable") {
    const reason = answer?.reason ?? "it is marked offline";
    return { level: warning, text: `${undone}: ${reason}. When it is back, run: ${reset}` };
  }
  return {
    level: visit.need === "required" ? "failure" : warning,
    text: `${undone}: ${answer.reason.replace(/\.$/, "")}. To wipe it by hand, run: ${reset}`,
  };
}

export interface Round {
  remote: KeptScripts;
  call: WipeCall;
  /** Ends the error, if there is one. */
  howToGoOn: string;
}

/** Visits all, then returns the warnings or throws one error for all failures. */
export async function visitAll(visits: Visit[], { remote, call, howToGoOn }: Round, say: Say): Promise<string[]> {
  const round = randomUUID();
  const verdicts = await onEach(visits, async (visit) => {
    const retries = visit.need === "precaution" ? 0 : undefined;
    const mode = visit.stopOnly ? "stop" : call.mode;
    const answer = visit.offline
      ? undefined
      : await callWipe(visit, remote, { ...call, mode, name: visit.name, round, retries });
    const verdict = verdictOf(visit, mode, answer);
    if (verdict.level === "progress") say(verdict.text);
    if (verdict.level === "warning") say(`warning: ${verdict.text}`);
    return verdict;
  });
  const textsAt = (level: Verdict["level"]): string[] => verdicts.filter((v) => v.level === level).map((v) => v.text);
  const failures = textsAt("failure");
  if (failures.length > 0) throw new Error([...failures, howToGoOn].join("\n"));
  return textsAt("warning");
}
