// `pulumi-kubeadm status`: looks at all of a stack's machines. It changes nothing, but for the pods that --network starts and removes.

import type { Command } from "commander";
import { exitOnSignals } from "../ssh/client";
import { onEach } from "../ssh/parallel";
import { addOnFindings } from "./add-ons";
import { agreementProblems } from "./agreement";
import { etcdProblems, type Health, healthOf, keyFindings, moveWarnings, removalProblems } from "./health";
import { proveNetworks } from "./network";
import { ask } from "./on-machine";
import { outdatedComponents, outdatedIngresses } from "./outdated";
import { STATUS } from "./programs";
import { sizeText } from "./sizes";
import type { StackComponent } from "./stack";
import { addStackOptions, readResources, requireComponents, type StackOptions } from "./stack";

function age(seconds: number | undefined): string | undefined {
  if (seconds === undefined) return undefined;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} d`;
}

const yesOrNo = (value: boolean | undefined): string | undefined =>
  value === undefined ? value : value ? "yes" : "no";

function driftCell({ certificateDays, unfinished, drift }: Health): string | number | undefined {
  if (certificateDays === undefined) return undefined;
  return unfinished ? "unapplied" : drift.length || "none";
}

function etcdSizeCell({ etcdSize }: Health): string | undefined {
  return (
    etcdSize && [etcdSize.bytes, etcdSize.quotaBytes].flatMap((bytes) => (bytes ? sizeText(bytes) : [])).join(" / ")
  );
}

const COLUMNS: Record<string, (row: Health) => string | number | undefined> = {
  COMPONENT: (row) => row.component,
  NODE: (row) => row.name,
  REACHABLE: (row) => yesOrNo(row.reachable) ?? "offline",
  READY: (row) => yesOrNo(row.ready),
  VERSION: (row) => row.kubeletVersion,
  ETCD: (row) => row.etcd,
  "ETCD SIZE": etcdSizeCell,
  "CERT DAYS": (row) => row.certificateDays,
  BACKUP: (row) => age(row.backupAgeSeconds),
  PROVED: (row) => age(row.provedBackupAgeSeconds),
  BUCKET: (row) => age(row.bucketBackupAgeSeconds),
  DRIFT: driftCell,
};

/** These are shown only where some machine has a value. */
const OPTIONAL_COLUMNS = ["PROVED", "BUCKET"];

export function table(rows: Health[]): string {
  const shown = Object.entries(COLUMNS).filter(([title, cell]) => !OPTIONAL_COLUMNS.includes(title) || rows.some(cell));
  const columns = shown.map(([title, cell]) => {
    const cells = [title, ...rows.map((row) => String(cell(row) ?? "-"))];
    const width = Math.max(...cells.map((text) => text.length));
    return cells.map((text) => text.padEnd(width));
  });
  const line = (index: number): string =>
    columns
      .map((cells) => cells[index])
      .join("  ")
      .trimEnd();
  return Array.from({ length: rows.length + 1 }, (_, index) => line(index)).join("\n");
}

export interface Status {
  machines: Health[];
  problems: string[];
  warnings: string[];
}

export async function lookAtStack(components: StackComponent[], options: { network?: boolean } = {}): Promise<Status> {
  const all = components.flatMap((component) => component.machines.map((machine) => ({ ...machine, component })));
  console.error(`Looking at ${all.length} machines.`);
  const answers = await onEach(all, async (machine) => (machine.offline ? undefined : ask(machine, STATUS)));
  const machines = all.map((machine, index) => healthOf(machine.component, machine, answers[index]));
  const answered = all.flatMap(({ name, component }, index) => {
    const answer = answers[index];
    return answer?.kind === "done" ? [{ name, isControlPlane: component.role === "control-plane", answer }] : [];
  });
  const network = options.network ? await proveNetworks(components) : undefined;
  const addOns = addOnFindings(answered);
  const keys = keyFindings(answers);
  const problems = [
    ...machines.flatMap(({ name, problems }) => problems.map((problem) => `${name}: ${problem}`)),
    ...removalProblems(answers),
    ...components.flatMap((one) =>
      etcdProblems(
        one,
        answers.filter((_, index) => all[index]?.component === one),
      ),
    ),
    ...agreementProblems(answered),
    ...addOns.problems,
    ...keys.problems,
    ...(network?.problems ?? []),
  ];
  return {
    machines,
    problems,
    warnings: [...addOns.warnings, ...keys.warnings, ...moveWarnings(answers), ...(network?.warnings ?? [])],
  };
}

export function statusText({ machines, problems, warnings }: Status): string {
  const summary = [
    ...machines.flatMap(({ name, virtualIP }) => (virtualIP ? `${name} holds ${virtualIP}.` : [])),
    ...warnings.map((text) => `warning: ${text}`),
    ...(problems.length > 0 ? problems : ["No problems."]),
  ];
  return `${table(machines)}\n\n${summary.join("\n")}`;
}

async function status(options: StackOptions & { network?: boolean }): Promise<void> {
  const resources = await readResources(options);
  const components = requireComponents(resources);
  exitOnSignals();
  const found = await lookAtStack(components, options);
  found.warnings.push(...outdatedComponents(components), ...outdatedIngresses(resources));
  console.log(options.json ? JSON.stringify({ version: 1, ...found }, null, 2) : statusText(found));
  process.exitCode = found.problems.length > 0 ? 1 : 0;
}

export function register(program: Command): void {
  addStackOptions(program.command("status"))
    .description("show the health of a stack's machines; exits with 1 if there is a problem")
    .option(
      "--network",
      "also prove cluster DNS and traffic between pods on every node, with pods that last some seconds",
    )
    .action(status);
}
