// Where `restore` gets its archive: a file or the stack's bucket, encrypted or not.

import { readFileSync } from "node:fs";
import { ageIdentities, whyNotAgeKey } from "../cluster/backups/age-key";
import { bucketSettings } from "../cluster/backups/settings";
import { trustedCAs } from "../cluster/node/host";
import type { Bucket } from "./bucket";
import { openBucket } from "./bucket";
import { decrypt, isEncrypted, privateFile } from "./encrypted-archive";
import { sizeText } from "./sizes";
import type { StackControlPlane } from "./stack";
import { planOf } from "./stack";

export interface SourceOptions {
  fromBucket?: string;
  identity?: string;
  json?: boolean;
}

export interface Source {
  /** As messages name it. */
  title: string;
  /** Of the archive in clear. */
  path: string;
}

function bucketOf(plane: StackControlPlane): Bucket {
  const plan = planOf(plane);
  const settings = plan && bucketSettings(plan);
  if (!plan || !settings) throw new Error(`ControlPlane "${plane.name}" has no etcdBackup.s3. Give a backup's file.`);
  return openBucket(settings, plane.clusterId, trustedCAs(plan));
}

export async function listBucket(plane: StackControlPlane, { json }: SourceOptions): Promise<void> {
  const backups = await bucketOf(plane).list();
  const lines = backups.map(({ takenAt, bytes, name }) => `${takenAt}  ${sizeText(bytes).padStart(9)}  ${name}`);
  console.log(
    json
      ? JSON.stringify({ version: 1, backups }, null, 2)
      : lines.join("\n") || "The bucket has no backup of this cluster.",
  );
}

async function download(plane: StackControlPlane, wanted: string): Promise<Source> {
  const bucket = bucketOf(plane);
  const backups = await bucket.list();
  const chosen = backups.find(({ name }) => wanted === "latest" || name === wanted);
  if (!chosen)
    throw new Error(`The bucket has no backup "${wanted}" of this cluster. See: pulumi-kubeadm restore --list`);
  console.error(`Downloading ${chosen.name}.`);
  const path = privateFile();
  await bucket.download(chosen.name, path);
  return { title: chosen.name, path };
}

function identitiesOf(plane: StackControlPlane, { identity }: SourceOptions): string[] {
  if (identity === undefined) return ageIdentities(planOf(plane)?.args.etcdBackup?.ageKey ?? "");
  const text = readFileSync(identity, "utf8");
  const reason = whyNotAgeKey(text);
  if (reason) throw new Error(`${identity} ${reason}.`);
  return ageIdentities(text);
}

export async function sourceOf(
  plane: StackControlPlane,
  file: string | undefined,
  options: SourceOptions,
): Promise<Source> {
  const { title, path } =
    file === undefined ? await download(plane, options.fromBucket as string) : { title: file, path: file };
  // Whoever can write to the bucket could otherwise put an archive of their own there.
  if (file !== undefined && !isEncrypted(path)) return { title, path };
  const opened = privateFile();
  await decrypt(title, identitiesOf(plane, options), path, opened);
  return { title, path: opened };
}
