// A keyring is all the keys that the control-plane nodes share, with a record of how they have changed.

import { createHash } from "node:crypto";

/** Texts, by their name under /etc/kubernetes/pki. */
export type PkiFiles = Record<string, string>;

export const KINDS = ["encryptionKey", "serviceAccountKey", "certificateAuthority"] as const;
export type Kind = (typeof KINDS)[number];

/** Each has a `.crt`, in which the certificate that signs comes first, and that one's `.key`. */
export const AUTHORITIES = ["ca", "front-proxy-ca", "etcd/ca"];
export const ENCRYPTION_FILE = "encryption.yaml";
/** The first certificate of ca.crt, for the controller manager, which takes no file with more. */
export const SIGNER_FILE = "ca-signer.pem";
/** Certificates that lead from the CA to each earlier one. With them, a client that knows only an old CA carries on. */
export const BRIDGE_FILE = "ca-bridge.pem";
export const RECORD_FILE = "pulumi-kubeadm-keys.json";

export type Change =
  /** The new keys are trusted, and wait in `fresh`. */
  | { phase: "trusting"; kinds: Kind[]; fresh: PkiFiles }
  /** The members use the new keys, and what the cluster stores has yet to follow. */
  | { phase: "switching"; kinds: Kind[] }
  | { phase: "distrusting"; kinds: Kind[] }
  /** etcd has data from before a rotation. The last `borrowed` keys to the Secrets came with it. */
  | { phase: "restored"; kinds: Kind[]; borrowed: number };

/** This is a stored format. */
export interface KeyRecord {
  version: 1;
  /** Counts the keyrings. Two that follow each other can serve side by side. */
  generation: number;
  /** A digest of each text of `rotate` that has been acted on. */
  revisions: string[];
  /** The kinds of which replaced keys are still trusted. */
  trustsOld: Kind[];
  /** Since the CA or the service accounts' key was last replaced. A Node has `mark` once its kubelet has followed. */
  signers?: { mark: string; since: string };
  change?: Change;
  /** The last change that has ended. */
  ended?: Pick<Change, "phase" | "kinds">;
}

export interface Keyring {
  files: PkiFiles;
  record: KeyRecord;
}

export const FIRST_RECORD: KeyRecord = { version: 1, generation: 0, revisions: [], trustsOld: [] };

export function readKeyRecord(text: string | undefined): KeyRecord {
  const record: KeyRecord = text === undefined ? FIRST_RECORD : JSON.parse(text);
  if (record.version === 1) return record;
  throw new Error(
    `The cluster's keys are recorded in format ${record.version}, and this version reads 1. Update the package.`,
  );
}

export function readKeyring({ [RECORD_FILE]: record, ...files }: PkiFiles): Keyring {
  return { files, record: readKeyRecord(record) };
}

export function filesOf({ files, record }: Keyring): PkiFiles {
  return { ...files, [RECORD_FILE]: `${JSON.stringify(record)}\n` };
}

export function pemBlocks(text = ""): string[] {
  return (text.match(/-----BEGIN [^-]+-----[^-]+-----END [^-]+-----/g) ?? []).map((block) => `${block}\n`);
}

export function shortDigest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/** What pools and clients must know of the keys. */
export interface Signing {
  /** Every CA that is trusted, the one that signs first. */
  caCertificate: string;
  /** Empty until the CA or the service accounts' key has been replaced. */
  keys: string;
}

export function signingOf({ files, record }: Keyring): Signing {
  return { caCertificate: files["ca.crt"] as string, keys: record.signers?.mark ?? "" };
}
