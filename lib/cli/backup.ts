// `pulumi-kubeadm backup`: takes a backup now and brings it to this computer.

import { lstatSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Command } from "commander";
import { perform } from "../cluster/shell/perform";
import { exitOnSignals } from "../ssh/client";
import { checkArchive } from "./archive";
import { fileIn } from "./download";
import { performOnFirst } from "./on-machine";
import { BACKUP, readFileInput } from "./programs";
import { addClusterOption, controlPlaneOf, readStack, type StackOptions } from "./stack";

function refuseExisting(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) throw new Error(`${path} exists, and a backup replaces no file.`);
}

async function backUp(destination: string, options: StackOptions): Promise<void> {
  const isFolder = statSync(destination, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder) refuseExisting(destination);
  const { name, clusterId, machines } = controlPlaneOf(await readStack(options), options);
  const part = isFolder ? join(destination, `.backup-${process.pid}`) : `${destination}.${process.pid}`;
  writeFileSync(part, "", { mode: 0o600, flag: "wx" });
  process.on("exit", () => rmSync(part, { force: true }));
  exitOnSignals();

  const ifAllFail = "No control-plane node could take a backup.";
  const [machine, { archive }] = await performOnFirst(machines, BACKUP, { input: { clusterId }, ifAllFail });
  console.error(`${machine.name}: downloading ${archive}`);
  const files = { stdout: part, pickFromStdout: fileIn };
  await perform(machine, { stdin: readFileInput(machine.name, archive), files }, console.error);
  const { version } = checkArchive(part);
  const file = resolve(
    isFolder ? join(destination, `${name.replace(/[^-\w.]/g, "-")}-${basename(archive)}`) : destination,
  );
  // The empty file claims the name, so that no other is replaced. FAT has no hard link to do both at once.
  refuseExisting(file);
  writeFileSync(file, "", { mode: 0o600, flag: "wx" });
  renameSync(part, file);
  if (statSync(file).mode & 0o044)
    console.error(`warning: ${file} holds the cluster's keys, and its file system lets others read it.`);
  const result = { version: 1, file, bytes: statSync(file).size, node: machine.name, kubernetesVersion: version };
  console.log(options.json ? JSON.stringify(result, null, 2) : file);
}

export function register(program: Command): void {
  addClusterOption(program.command("backup"))
    .description("take a backup of etcd, the PKI and the Secrets' key now, and save it here")
    .argument("[destination]", "a new file, or a folder", ".")
    .action(backUp);
}
