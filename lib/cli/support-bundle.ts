// `pulumi-kubeadm support-bundle`: one archive with the logs and the status of every machine that can be reached.

import { execFileSync } from "node:child_process";
import { closeSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { exitOnSignals } from "../ssh/client";
import { onEach } from "../ssh/parallel";
import { decompress } from "../text/decode";
import { ask } from "./on-machine";
import { SUPPORT_BUNDLE } from "./programs";
import { redactor, secretsOf } from "./redaction";
import type { StackMachine, StackOptions } from "./stack";
import { addStackOptions, readStack } from "./stack";
import { lookAtStack, statusText } from "./status";

type Save = (path: string, text: string) => void;

/** A machine chooses the names of its files, so they must not lead out of its folder. */
const plainName = (name: string): string => name.replace(/[^\w./-]|\.\./g, "_");

/** Returns why the machine's files are missing, if they are. */
async function collectFrom(machine: StackMachine, folder: string, save: Save): Promise<string[]> {
  const reply = machine.offline ? undefined : await ask(machine, SUPPORT_BUNDLE);
  if (reply?.kind !== "done") return [`${machine.name}: ${reply?.reason ?? "it is marked offline"}`];
  for (const { name, packed } of reply.report.file) save(join(folder, plainName(name)), decompress(packed));
  return [];
}

async function supportBundle(destination: string | undefined, options: StackOptions): Promise<void> {
  const components = await readStack(options);
  const file = resolve(destination ?? `support-bundle-${new Date().toISOString().replace(/\W|\d{3}Z$/g, "")}.tar.gz`);
  const archive = openSync(file, "wx", 0o600);
  const work = mkdtempSync(join(tmpdir(), "pulumi-kubeadm-"));
  let isWhole = false;
  process.on("exit", () => {
    rmSync(work, { recursive: true, force: true });
    if (!isWhole) rmSync(file, { force: true });
  });
  exitOnSignals();

  const all = components.flatMap(({ name, machines }) => machines.map((machine) => ({ ...machine, component: name })));
  const redact = redactor(all.flatMap(secretsOf));
  const save: Save = (name, text) => {
    const path = join(work, "support-bundle", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, redact(text));
  };
  save("status.txt", statusText(await lookAtStack(components)));
  const missing = (
    await onEach(all, (one) => collectFrom(one, plainName(`${one.component}/${one.name}`), save))
  ).flat();
  if (missing.length > 0) save("missing.txt", `${missing.join("\n")}\n`);
  for (const line of missing) console.error(`warning: the bundle lacks ${line}`);

  execFileSync("tar", ["-czf", "-", "-C", work, "support-bundle"], { stdio: ["ignore", archive, "inherit"] });
  closeSync(archive);
  isWhole = true;
  console.log(options.json ? JSON.stringify({ version: 1, file, missing }, null, 2) : file);
}

export function register(program: Command): void {
  addStackOptions(program.command("support-bundle"))
    .description("save one archive with the logs and the status of every reachable machine, without secrets")
    .argument("[file]", "a new file (default: support-bundle-TIME.tar.gz)")
    .action(supportBundle);
}
