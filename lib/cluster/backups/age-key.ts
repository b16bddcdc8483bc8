// Keys of age, the format in which backups are encrypted: https://age-encryption.org/v1

import { createPrivateKey, createPublicKey } from "node:crypto";
import { cleanKey } from "../../validation/pem";

interface Bech32 {
  decodeToBytes(text: string): { prefix: string; bytes: Uint8Array };
  encodeFromBytes(prefix: string, bytes: Uint8Array): string;
}

// @scure/base is an ES module, whose types TypeScript will not `import` from here.
const { bech32 }: { bech32: Bech32 } = require("@scure/base");

/** What stands before the 32 bytes of an X25519 key in PKCS #8. */
const PKCS8_HEADER = Buffer.from("302e020100300506032b656e04220420", "hex");

/** The keys in a file from `age-keygen`, without its comments. */
export function ageIdentities(text: string): string[] {
  return cleanKey(text)
    .split("\n")
    .filter((line) => line !== "" && !/^(#|Public key: )/.test(line));
}

function isIdentity(line: string): boolean {
  try {
    const { prefix, bytes } = bech32.decodeToBytes(line);
    return prefix === "age-secret-key-" && bytes.length === 32 && line === line.toUpperCase();
  } catch {
    return false;
  }
}

export function whyNotAgeKey(text: string): string | undefined {
  const lines = ageIdentities(text);
  if (lines.length > 0 && lines.every(isIdentity)) return undefined;
  if (lines.some((line) => line.startsWith("age1")))
    return "is a public key: give the line that starts with AGE-SECRET-KEY-1";
  if (lines.some((line) => line.startsWith("AGE-SECRET-KEY-1")))
    return "has a key that is damaged or cut off, or a line that is no key";
  return "is not an age key: give the text that age-keygen prints, with its line AGE-SECRET-KEY-1..., and not a path";
}

/** The public half of the first key, as `age --recipient` takes it. */
export function ageRecipient(text: string): string {
  const { bytes } = bech32.decodeToBytes(ageIdentities(text)[0] as string);
  const key = createPrivateKey({ key: Buffer.concat([PKCS8_HEADER, bytes]), format: "der", type: "pkcs8" });
  return bech32.encodeFromBytes("age", createPublicKey(key).export({ format: "der", type: "spki" }).subarray(-32));
}
