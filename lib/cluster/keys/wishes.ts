// What the program asks of the cluster's keys, and how that compares with a keyring.

import { createPrivateKey, createPublicKey, X509Certificate } from "node:crypto";
import { cleanKey } from "../../validation/pem";
import type { ComponentPlan } from "../plan/plan";
import { encryptsSecrets } from "../plan/plan";
import { coversOnlySecrets, keysOf } from "./encryption";
import type { KeyRecord, Keyring, Kind } from "./keyring";
import { AUTHORITIES, BRIDGE_FILE, FIRST_RECORD, KINDS, pemBlocks, shortDigest } from "./keyring";

export type Revisions = Partial<Record<Kind | "distrustOld", string>>;

export interface OwnAuthority {
  certificate: string;
  privateKey: string;
}

export interface Wishes {
  /** A digest of each text in `rotate`. */
  revisions: Revisions;
  /** Secrets are to be encrypted with a key of ours. */
  encrypts: boolean;
  /** Secret. */
  ownAuthority?: OwnAuthority;
}

export function revisionsOf(rotate: Revisions = {}): Revisions {
  const given = Object.entries(rotate).filter(([, text]) => text !== undefined);
  return Object.fromEntries(given.map(([name, text]) => [name, shortDigest(`${name} ${text.trim()}`)]));
}

export function wishesOf({ args }: ComponentPlan): Wishes {
  const own = args.certificateAuthority;
  const hasOwnEncryption = args.apiServer?.extraArgs?.some(({ name }) => name === "encryption-provider-config");
  return {
    revisions: revisionsOf(args.rotate),
    encrypts: encryptsSecrets({ args }) && !hasOwnEncryption,
    ownAuthority: own && {
      certificate: pemBlocks(cleanKey(own.certificate)).join(""),
      privateKey: createPrivateKey(cleanKey(own.privateKey)).export({ type: "pkcs8", format: "pem" }) as string,
    },
  };
}

/** A new cluster's keys are new, so the texts that it is made with have nothing to replace. */
export function recordOfNewCluster({ revisions }: Wishes): KeyRecord | undefined {
  const texts = Object.values(revisions).sort();
  return texts.length > 0 ? { ...FIRST_RECORD, revisions: texts } : undefined;
}

function isNew(name: keyof Revisions, { record }: Keyring, { revisions }: Wishes): boolean {
  const revision = revisions[name];
  return revision !== undefined && !record.revisions.includes(revision);
}

export function kindsToRotate(ring: Keyring, wishes: Wishes): Kind[] {
  const lacksKey = wishes.encrypts && keysOf(ring.files).length === 0;
  return KINDS.filter((kind) => isNew(kind, ring, wishes) || (kind === "encryptionKey" && lacksKey));
}

export const distrustIsDue = (ring: Keyring, wishes: Wishes): boolean => isNew("distrustOld", ring, wishes);

export function hasWork(ring: Keyring, wishes: Wishes): boolean {
  return ring.record.change !== undefined || kindsToRotate(ring, wishes).length > 0 || distrustIsDue(ring, wishes);
}

/** Kubelets and pods have to follow these kinds. */
export const signs = (kind: Kind): boolean => kind !== "encryptionKey";

function ownAuthorityProblems({ files, record }: Keyring, own: OwnAuthority, isDue: boolean): string[] {
  const coming = record.change?.phase === "trusting" ? record.change.fresh["ca.crt"] : undefined;
  const isInUse = new X509Certificate(coming ?? files["ca.crt"] ?? "").checkPrivateKey(
    createPrivateKey(own.privateKey),
  );
  if (isInUse && isDue) {
    return [
      "rotate.certificateAuthority asks for a new CA, and certificateAuthority has the key that is in use. Give a CA with a new key, or leave certificateAuthority out to have one made.",
    ];
  }
  // Whatever the bridge has from that key would be trusted again.
  const vouchesForOld = (block: string): boolean => new X509Certificate(block).verify(createPublicKey(own.privateKey));
  if (isDue && pemBlocks(files[BRIDGE_FILE]).some(vouchesForOld)) {
    return ["certificateAuthority is an earlier CA of this cluster, or has signed one. Give a CA with a new key."];
  }
  if (isInUse || isDue) return [];
  return [
    "certificateAuthority is not the cluster's CA. To move to it, give rotate.certificateAuthority a new text. To keep the present one, leave it out.",
  ];
}

/** Why the wishes cannot be granted, as sentences. */
export function wishProblems(ring: Keyring, wishes: Wishes): string[] {
  const kinds = kindsToRotate(ring, wishes);
  const { change } = ring.record;
  const rotating = [...kinds, ...(change && change.phase !== "distrusting" ? change.kinds : [])];
  const rotatesCa = kinds.includes("certificateAuthority");
  const missing = AUTHORITIES.map((name) => `${name}.key`).filter((name) => ring.files[name] === undefined);
  const problems = wishes.ownAuthority ? ownAuthorityProblems(ring, wishes.ownAuthority, rotatesCa) : [];
  if (rotating.some(signs) && distrustIsDue(ring, wishes)) {
    problems.push(
      "rotate.distrustOld has a new text, and the nodes have yet to get their new keys. Put it back for this run, and change it in the next.",
    );
  }
  if (rotatesCa && missing.length > 0) {
    problems.push(`rotate.certificateAuthority needs ${missing.join(", ")} in /etc/kubernetes/pki on the members.`);
  }
  if (kinds.includes("encryptionKey") && !coversOnlySecrets(ring.files)) {
    problems.push(
      "/etc/kubernetes/pki/encryption.yaml on the members covers more than Secrets, so its key has to be rotated by hand. Undo the edit to rotate.encryptionKey.",
    );
  }
  return problems;
}

/** `absent` completes "but ...". A member that missed a phase would be shut out by the next. */
export function needsEveryMember(absent: string): string {
  return `The cluster's keys change only while every member is listed and online, but ${absent}. Do one at a time. A change of keys that has begun comes first, unless that member is dead and out of nodes.`;
}
