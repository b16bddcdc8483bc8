// Backups in the format of age, which `age --decrypt` opens too.

import { closeSync, createReadStream, createWriteStream, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

const MAGIC = "age-encryption.org/";

/** A file that only this user can read, and that goes when the command ends. */
export function privateFile(): string {
  const folder = mkdtempSync(join(tmpdir(), "pulumi-kubeadm-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "backup");
}

export function isEncrypted(path: string): boolean {
  const [file, start] = [openSync(path, "r"), Buffer.alloc(MAGIC.length)];
  readSync(file, start);
  closeSync(file);
  return start.toString() === MAGIC;
}

const streamOf = (path: string): ReadableStream<Uint8Array> =>
  Readable.toWeb(createReadStream(path)) as ReadableStream<Uint8Array>;

const save = (stream: ReadableStream<Uint8Array>, path: string): Promise<void> =>
  pipeline(stream as unknown as AsyncIterable<Uint8Array>, createWriteStream(path, { mode: 0o600 }));

/** Throws at once if a recipient is not a public key. Returns the function that encrypts. */
export async function encrypterFor(recipients: string[]): Promise<(from: string, to: string) => Promise<void>> {
  const encrypter = new (await import("age-encryption")).Encrypter();
  try {
    for (const recipient of recipients) encrypter.addRecipient(recipient.trim());
  } catch {
    throw new Error("A --recipient is not a public key of age. Give the one that starts with age1.");
  }
  return async (from, to) => save(await encrypter.encrypt(streamOf(from)), to);
}

/** `title` names the file in messages. */
export async function decrypt(title: string, identities: string[], from: string, to: string): Promise<void> {
  const advice = "Give the file with its key in --identity";
  if (identities.length === 0)
    throw new Error(`${title} is encrypted, and the stack has no etcdBackup.ageKey. ${advice}.`);
  const decrypter = new (await import("age-encryption")).Decrypter();
  for (const identity of identities) decrypter.addIdentity(identity);
  try {
    await save(await decrypter.decrypt(streamOf(from)), to);
  } catch (error) {
    const { message } = error as Error;
    if (message.includes("no identity matched")) throw new Error(`${title} was encrypted with another key. ${advice}.`);
    throw new Error(`${title} cannot be decrypted, and may be damaged or cut short: ${message}`);
  }
}
