// `pulumi-kubeadm backup`: takes a backup now and brings it to the operator.
import { existsSync, linkSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Command } from "commander";
import { exitOnSignals } from "../operator/ssh";
import { perform } from "../runner/perform";
import { readFileInput } from "../steps/on-node";
import { checkArchive } from "./archive";
import { performStep } from "./on-machine";
import { addClusterOption, controlPlaneOf, readStack, type StackMachine, type StackOptions } from "./stack";

/** From the first member that can take one. */
async function takeBackup(machines: StackMachine[], clusterId: string): Promise<[StackMachine, string]> {
  const failures: string[] = [];
  for (const machine of machines.filter(({ offline }) => !offline)) {
    try {
      return [machine, (await performStep(machine, "backup", { CLUSTER_ID: clusterId })).one("archive")];
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  throw new Error(["No control-plane node could take a backup.", ...failures].join("\n"));
}

async function backUp(destination: string, options: StackOptions): Promise<void> {
  const isFolder = statSync(destination, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && existsSync(destination)) throw new Error(`${destination} exists, and a backup replaces no file.`);
  const { name, clusterId, machines } = controlPlaneOf(await readStack(options), options);
  const part = isFolder ? join(destination, `.backup-${process.pid}`) : `${destination}.${process.pid}`;
  writeFileSync(part, "", { mode: 0o600, flag: "wx" });
  process.on("exit", () => rmSync(part, { force: true }));
  exitOnSignals();

  const [machine, archive] = await takeBackup(machines, clusterId);
  console.error(`${machine.name}: downloading ${archive}`);
  await perform(machine, { stdin: readFileInput(machine.name, archive), files: { stdout: part } }, console.error);
  const { version } = checkArchive(part);
  const file = resolve(
    isFolder ? join(destination, `${name.replace(/[^-\w.]/g, "-")}-${basename(archive)}`) : destination,
  );
  linkSync(part, file);
  const result = { version: 1, file, bytes: statSync(file).size, node: machine.name, kubernetesVersion: version };
  console.log(options.json ? JSON.stringify(result, null, 2) : file);
}

export function register(program: Command): void {
  addClusterOption(program.command("backup"))
    .description("take a backup of etcd, the PKI and the Secrets' key now, and save it here")
    .argument("[destination]", "a new file, or a folder", ".")
    .action(backUp);
}
