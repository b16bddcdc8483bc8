// `pulumi-kubeadm backup`: takes a backup now and brings it to this computer.

import { lstatSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Command } from "commander";
import { ageRecipient } from "../cluster/backups/age-key";
import { perform } from "../cluster/shell/perform";
import { exitOnSignals } from "../ssh/client";
import { checkArchive } from "./archive";
import { fileIn } from "./download";
import { encrypterFor, privateFile } from "./encrypted-archive";
import { performOnFirst } from "./on-machine";
import { BACKUP, readFileInput } from "./programs";
import { addClusterOption, controlPlaneOf, planOf, readStack, type StackComponent, type StackOptions } from "./stack";

export function refuseExisting(path: string, what = "a backup"): void {
  if (lstatSync(path, { throwIfNoEntry: false })) throw new Error(`${path} exists, and ${what} replaces no file.`);
}

interface Options extends StackOptions {
  encrypt?: boolean;
  recipient?: string[];
}

/** The public keys to encrypt for. With none, the backup stays in clear. */
function recipientsOf(plane: StackComponent, { encrypt, recipient = [] }: Options): string[] {
  if (!encrypt) return recipient;
  const key = planOf(plane)?.args.etcdBackup?.ageKey;
  if (key) return [ageRecipient(key), ...recipient];
  if (recipient.length > 0) return recipient;
  throw new Error("--encrypt needs a key: set etcdBackup.ageKey and run pulumi up, or give a --recipient.");
}

async function backUp(destination: string, options: Options): Promise<void> {
  const isFolder = statSync(destination, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder) refuseExisting(destination);
  const plane = controlPlaneOf(await readStack(options), options);
  const { name, clusterId, machines } = plane;
  const recipients = recipientsOf(plane, options);
  const encrypt = recipients.length > 0 ? await encrypterFor(recipients) : undefined;
  const part = isFolder ? join(destination, `.backup-${process.pid}`) : `${destination}.${process.pid}`;
  writeFileSync(part, "", { mode: 0o600, flag: "wx" });
  process.on("exit", () => rmSync(part, { force: true }));
  exitOnSignals();

  const ifAllFail = "No control-plane node could take a backup.";
  const [machine, { archive }] = await performOnFirst(machines, BACKUP, { input: { clusterId }, ifAllFail });
  console.error(`${machine.name}: downloading ${archive}`);
  // The destination may be a share or a stick, on which an encrypted backup must never lie in clear.
  const inClear = encrypt ? privateFile() : part;
  const files = { stdout: inClear, pickFromStdout: fileIn };
  await perform(machine, { stdin: readFileInput(machine.name, archive), files }, console.error);
  const { version } = checkArchive(inClear);
  await encrypt?.(inClear, part);
  const fileName = `${name.replace(/[^-\w.]/g, "-")}-${basename(archive)}${encrypt ? ".age" : ""}`;
  const file = resolve(isFolder ? join(destination, fileName) : destination);
  // The empty file claims the name, so that no other is replaced. FAT has no hard link to do both at once.
  refuseExisting(file);
  writeFileSync(file, "", { mode: 0o600, flag: "wx" });
  renameSync(part, file);
  if (!encrypt && statSync(file).mode & 0o044)
    console.error(`warning: ${file} holds the cluster's keys, and its file system lets others read it.`);
  const result = { version: 1, file, bytes: statSync(file).size, node: machine.name, kubernetesVersion: version };
  console.log(options.json ? JSON.stringify(result, null, 2) : file);
}

export function register(program: Command): void {
  addClusterOption(program.command("backup"))
    .description("take a backup of etcd, the PKI and the Secrets' key now, and save it here")
    .argument("[destination]", "a new file, or a folder", ".")
    .option("--encrypt", "encrypt it with age, for the stack's etcdBackup.ageKey")
    .option(
      "--recipient <key>",
      "encrypt it for this public key of age; may be repeated",
      (key, earlier: string[] = []) => [...earlier, key],
    )
    .action(backUp);
}
