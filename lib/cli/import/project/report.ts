// What the command prints, and keeps in the project as IMPORT.md.

import { printable } from "../../../text/printable";
import type { Lookup } from "../lookup";
import type { Project } from "./project";

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", `## ${title}`, "", ...lines] : [];
}

const bullets = (lines: string[]): string[] => lines.map((line) => `- ${line}`);

function verdictOf({ verdict, obstacles, tool }: Project): string[] {
  if (verdict === "rebuild") {
    return [
      `This ${tool} cluster must be rebuilt. The program makes a new one like it. It cannot be adopted, because:`,
      "",
      ...bullets(obstacles.map((why) => `${why}.`)),
    ];
  }
  return [
    `This ${tool} cluster can be adopted, without a restart of any container.`,
    "From then on, taking a machine out of nodes, or destroying the stack, wipes it.",
  ];
}

/** Several nodes' keys with the same fate are named once. */
function shortened(keys: string[]): string {
  const groups = new Map<string, string[]>();
  for (const key of keys) {
    const general = key.replace(/\[\d+\]/g, "[*]");
    groups.set(general, [...(groups.get(general) ?? []), key]);
  }
  return [...groups]
    .flatMap(([general, all]) => (all.length > 3 ? [`${general} (${all.length} times)`] : all))
    .join(", ");
}

function setting({ kind, name, meaning }: Lookup): string {
  return `pulumi config set ${kind === "secret" ? "--secret " : ""}${name}   # ${meaning}`;
}

export function reportOf(project: Project): string {
  const { tool, mapped, defaults, leftOut, todo, notes, config } = project;
  const count = leftOut.reduce((sum, { keys }) => sum + keys.length, 0);
  const totals = [
    `Mapped: ${counted(mapped.length, "key")}. Left out: ${count}.`,
    ...(defaults.length > 0
      ? [`Empty, switched off or at ${tool}'s defaults, and so not carried over: ${counted(defaults.length, "key")}.`]
      : []),
  ];
  const commands = ["npm install", "pulumi stack init", ...config.map(setting), "pulumi preview"];
  const lines = [
    ...verdictOf(project),
    ...(mapped.length > 0 ? ["", ...totals] : []),
    ...section("To do", bullets(todo)),
    ...section(
      "Left out",
      leftOut.flatMap(({ keys, why }) => [`- ${shortened(keys)}`, `  ${why}`]),
    ),
    ...section("Notes", bullets(notes)),
    "",
    "Pages under docs/ and examples/ are in the repository of pulumi-kubeadm.",
    ...section(
      "Next, in the project's folder",
      commands.map((command) => `    ${command}`),
    ),
  ];
  return `${lines.map(printable).join("\n")}\n`;
}

/** It has no secret: a lookup is an object with one of the keys $config, $secret, $file and $keyFile. */
export function jsonOf(project: Project): string {
  const config = project.config.map(({ kind, name, meaning }) => ({ name, secret: kind === "secret", meaning }));
  return JSON.stringify({ version: 1, ...project, config }, null, 2);
}
