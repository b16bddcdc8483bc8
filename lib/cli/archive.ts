// A backup's archive, on the user's computer. cluster/backups/backup.sh writes the format.
import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import * as semver from "semver";
import type { Keyring } from "../cluster/keys/keyring";
import { ENCRYPTION_FILE, RECORD_FILE, readKeyring } from "../cluster/keys/keyring";

export interface Archive {
  cluster: string;
  /** The cluster's Kubernetes version when the backup was taken. */
  version: string;
}

const NEEDED = ["format", "cluster", "version", "snapshot.db", "pki/ca.crt", "pki/ca.key", "pki/sa.key"];

function tar(path: string, mode: string, ...names: string[]): string {
  const file = openSync(path, "r");
  const { status, stdout, stderr, error } = spawnSync("tar", [mode, "-", ...names], {
    stdio: [file],
    encoding: "utf8",
  });
  closeSync(file);
  if (error) throw new Error(`${path} cannot be checked: ${error.message}`);
  if (status !== 0) throw new Error(`${path} is damaged, cut short or not a backup: ${stderr.trim().split("\n")[0]}`);
  return stdout;
}

/** Reads the whole file, and throws unless it is a complete backup. */
export function checkArchive(path: string): Archive {
  const names = tar(path, "-tzf").split("\n");
  const format = names.includes("format") ? tar(path, "-xzOf", "format").trim() : "1";
  if (format !== "1")
    throw new Error(`${path} is a backup in a format that this version cannot read. Update pulumi-kubeadm.`);
  const missing = NEEDED.filter((name) => !names.includes(name));
  if (missing.length > 0) throw new Error(`${path} is not a backup by pulumi-kubeadm: it lacks ${missing.join(", ")}.`);
  const [cluster = "", version = ""] = ["cluster", "version"].map((name) => tar(path, "-xzOf", name).trim());
  if (!semver.valid(version)) throw new Error(`${path} is damaged: it names no version of Kubernetes.`);
  return { cluster, version };
}

/** Only its record, and the keys to its Secrets. */
export function keyringInArchive(path: string): Keyring {
  const names = tar(path, "-tzf").split("\n");
  const present = [RECORD_FILE, ENCRYPTION_FILE].filter((name) => names.includes(`pki/${name}`));
  return readKeyring(Object.fromEntries(present.map((name) => [name, tar(path, "-xzOf", `pki/${name}`)])));
}
