// `pulumi-kubeadm reset`: wipes machines that a run could not.

import { randomUUID } from "node:crypto";
import type { Command } from "commander";
import type { KeptScripts } from "../cluster/shell/program";
import { keptScripts } from "../cluster/shell/scripts";
import type { WipeAnswer } from "../cluster/wipe/call";
import { callWipe } from "../cluster/wipe/call";
import { WIPE } from "../cluster/wipe/program";
import { exitOnSignals } from "../ssh/client";
import type { Trouble } from "../ssh/outcome";
import { onEach } from "../ssh/parallel";
import type { Target } from "../ssh/target";

import { confirm } from "./confirm";
import { addSshOptions, type SshOptions, targetsOf } from "./ssh-options";

type Reply = WipeAnswer | Trouble;

/** One machine in the output of --json. */
export interface MachineResult {
  host: string;
  result: WipeAnswer["result"] | Trouble["kind"];
  error?: string;
  owner?: string;
  name?: string;
  role?: string;
  member?: boolean;
}

export interface Dialogue {
  say(line: string): void;
  confirm(question: string): Promise<boolean>;
}

function reportOf(host: string, answer: Reply): MachineResult {
  if (answer.kind !== "done") return { host, result: answer.kind, error: answer.reason };
  const { result, owner, name, role, member } = answer;
  return { host, result, owner, name, role, member };
}

function isMarked({ result, name }: MachineResult): boolean {
  return result === "inspected" && Boolean(name);
}

function describe(report: MachineResult): string {
  const { host, error, owner, name, role, member } = report;
  if (error) return `${host}: ${error}`;
  if (!isMarked(report)) return `${host}: nothing to wipe`;
  const membership = member
    ? `a cluster member. This does not remove its Node${role?.startsWith("control") ? " or its etcd member" : ""}: ` +
      "if it is still in `nodes`, take it out and run `pulumi up` instead"
    : "not a cluster member";
  return `${host}: ${role} ${name} of ${owner}, ${membership}`;
}

function describeWipe({ result, error }: MachineResult): string {
  if (result === "wiped") return "wiped";
  if (result === "blank") return "already wiped";
  return `not wiped: ${error ?? `it is ${result}`}`;
}

/** Shows what each machine is, asks, and wipes those that carry our marker. */
export async function resetMachines(
  targets: Target[],
  remote: KeptScripts,
  dialogue: Dialogue,
): Promise<MachineResult[]> {
  const machines = await onEach(targets, async (target) => {
    return { ...target, report: reportOf(target.host, await callWipe(target, remote, { mode: "inspect" })) };
  });
  for (const { report } of machines) dialogue.say(describe(report));

  const marked = machines.filter(({ report }) => isMarked(report));
  const question = `Wipe ${marked.map(({ host }) => host).join(", ")}? Cluster data and keys there are lost for good.`;
  if (marked.length > 0 && (await dialogue.confirm(question))) {
    const round = randomUUID();
    await onEach(marked, async (machine) => {
      const answer = await callWipe(machine, remote, { mode: "reset", round });
      const { result, error } = reportOf(machine.host, answer);
      machine.report = { ...machine.report, result, error };
      dialogue.say(`${machine.host}: ${describeWipe(machine.report)}`);
    });
  } else if (marked.length > 0) {
    dialogue.say("Nothing was wiped.");
  }
  return machines.map(({ report }) => report);
}

/** 0 only if every machine is now blank. */
export function exitCodeOf(reports: MachineResult[]): number {
  const isBlank = (report: MachineResult): boolean =>
    ["wiped", "blank"].includes(report.result) || (report.result === "inspected" && !isMarked(report));
  return reports.every(isBlank) ? 0 : 1;
}

export function register(program: Command): void {
  const command = program
    .command("reset")
    .description("wipe machines that pulumi-kubeadm set up, such as one that was unreachable when it was removed")
    .argument("<host...>", "names or addresses of the machines")
    .option("-y, --yes", "wipe without asking")
    .option("--json", "print the results as JSON");
  addSshOptions(command).action(async (hosts: string[], options: SshOptions & { yes?: boolean; json?: boolean }) => {
    const targets = targetsOf(hosts, options, process.env);
    exitOnSignals();
    const reports = await resetMachines(targets, keptScripts(WIPE), {
      say: options.json ? console.error : console.log,
      confirm: (question) => confirm(question, options),
    });
    if (options.json) console.log(JSON.stringify({ version: 1, machines: reports }, null, 2));
    process.exitCode = exitCodeOf(reports);
  });
}
