// Each function makes the keyring that follows another. Nothing here dials.
// A key is trusted everywhere before it is used anywhere, so the members can take each keyring one at a time.

import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { keysOf, newProvider, PLAIN, providersOf, withProviders } from "./encryption";
import type { Change, KeyRecord, Keyring, Kind, PkiFiles } from "./keyring";
import { AUTHORITIES, BRIDGE_FILE, ENCRYPTION_FILE, KINDS, pemBlocks, SIGNER_FILE, shortDigest } from "./keyring";
import type { OwnAuthority, Revisions, Wishes } from "./wishes";
import { signs } from "./wishes";

const CERTIFICATES = AUTHORITIES.map((name) => `${name}.crt`);

/** The files that hold each kind's trusted certificates or public keys. */
const TRUST_FILES: Record<Kind, string[]> = {
  encryptionKey: [],
  serviceAccountKey: ["sa.pub"],
  certificateAuthority: CERTIFICATES,
};

const first = (text: string | undefined): string => pemBlocks(text)[0] as string;

function next({ files, record }: Keyring, changed: PkiFiles, noted: Partial<KeyRecord>): Keyring {
  return {
    files: { ...files, ...changed },
    record: { ...record, change: undefined, ...noted, generation: record.generation + 1 },
  };
}

function eachTrustFile(kinds: Kind[], text: (name: string) => string): PkiFiles {
  return Object.fromEntries(kinds.flatMap((kind) => TRUST_FILES[kind]).map((name) => [name, text(name)]));
}

/** Of the same algorithm and size as the old key. */
function newServiceAccountKey(old: string): PkiFiles {
  const { modulusLength = 2048, namedCurve } = createPrivateKey(old).asymmetricKeyDetails ?? {};
  const pair = namedCurve ? generateKeyPairSync("ec", { namedCurve }) : generateKeyPairSync("rsa", { modulusLength });
  return {
    "sa.key": pair.privateKey.export({ type: "pkcs8", format: "pem" }) as string,
    "sa.pub": pair.publicKey.export({ type: "spki", format: "pem" }) as string,
  };
}

/** `authorities` has the new CAs and their bridge, if those are among the kinds. */
export function trustNew(ring: Keyring, kinds: Kind[], revisions: Revisions, authorities: PkiFiles): Keyring {
  const { files, record } = ring;
  const fresh = {
    ...authorities,
    ...(kinds.includes("serviceAccountKey") && newServiceAccountKey(files["sa.key"] as string)),
  };
  const changed = {
    ...eachTrustFile(kinds, (name) => [...pemBlocks(files[name]), fresh[name]].join("")),
    ...(kinds.includes("certificateAuthority") && { [SIGNER_FILE]: first(files["ca.crt"]) }),
    ...(kinds.includes("encryptionKey") && withProviders([...providersOf(files), newProvider()])),
  };
  const replacesKey = (kind: Kind): boolean => kinds.includes(kind) && (signs(kind) || keysOf(files).length > 0);
  return next(ring, changed, {
    revisions: [...new Set([...record.revisions, ...kinds.flatMap((kind) => revisions[kind] ?? [])])],
    trustsOld: KINDS.filter((kind) => replacesKey(kind) || record.trustsOld.includes(kind)),
    change: { phase: "trusting", kinds, fresh },
  });
}

const lastComesFirst = <T>(items: T[]): T[] => [...items.slice(-1), ...items.slice(0, -1)];

export function switchToNew(ring: Keyring, { kinds, fresh }: Extract<Change, { phase: "trusting" }>): Keyring {
  const { files } = ring;
  const changed = {
    ...fresh,
    ...eachTrustFile(kinds, (name) => lastComesFirst(pemBlocks(files[name])).join("")),
    ...(kinds.includes("certificateAuthority") && {
      [SIGNER_FILE]: first(fresh["ca.crt"]),
      [BRIDGE_FILE]: `${fresh[BRIDGE_FILE]}${files[BRIDGE_FILE] ?? ""}`,
    }),
    ...(kinds.includes("encryptionKey") && withProviders(lastComesFirst(providersOf(files)))),
  };
  return next(ring, changed, { change: { phase: "switching", kinds } });
}

/** OpenSSL follows only the first certificate that fits, which from now on leads to the user's root and not the old CA. */
function bridgeWithOwnFirst(files: PkiFiles, { certificate }: OwnAuthority): PkiFiles {
  const isOwn = (block: string): number => Number(block === first(certificate));
  return {
    [BRIDGE_FILE]: pemBlocks(files[BRIDGE_FILE])
      .sort((a, b) => isOwn(b) - isOwn(a))
      .join(""),
  };
}

/** The bridge stays. It gives the old CA no power, and pods that know only that one would otherwise lose the API. */
export function distrustOld(ring: Keyring, { revisions: asked, ownAuthority }: Wishes): Keyring {
  const { files, record } = ring;
  const kinds = record.trustsOld;
  const changed = {
    ...eachTrustFile(kinds, (name) => first(files[name])),
    ...(kinds.includes("certificateAuthority") && ownAuthority && bridgeWithOwnFirst(files, ownAuthority)),
    ...(kinds.includes("encryptionKey") && withProviders([...providersOf(files).slice(0, 1), PLAIN])),
  };
  const revisions = [...record.revisions, asked.distrustOld as string];
  return next(ring, changed, { revisions, trustsOld: [], change: { phase: "distrusting", kinds } });
}

/** Once what the cluster stores has followed the change. `now` is by a member's clock. */
export function endChange(ring: Keyring, change: Change, now: string): Keyring {
  const { files, record } = ring;
  const { phase, kinds } = change;
  const borrowed = phase === "restored" ? change.borrowed : 0;
  const mark = shortDigest(first(files["ca.crt"]) + first(files["sa.pub"]));
  const signers = kinds.some(signs) && mark !== record.signers?.mark ? { mark, since: now } : record.signers;
  const changed = borrowed > 0 ? withProviders(providersOf(files).slice(0, -borrowed)) : {};
  return next(ring, changed, { signers, ended: { phase, kinds } });
}

/**
 * The keyring for a backup that is older than the newest of `known`, or undefined if it is not. The nodes have the newest
 * keys, and the backup's may be the ones that leaked, so it lends only those that open its Secrets.
 */
export function forOlderBackup(known: Keyring[], backup: Keyring): Keyring | undefined {
  const [newest] = known.toSorted((a, b) => b.record.generation - a.record.generation);
  if (!newest || backup.record.generation >= newest.record.generation) return undefined;
  // A restored cluster has one member, so a change that was under way has nobody to wait for.
  const { change, signers } = newest.record;
  const present = change?.phase === "trusting" ? switchToNew(newest, change) : newest;
  const own = providersOf(present.files);
  const lent = keysOf(backup.files).filter((key) => !own.some((other) => isDeepStrictEqual(key, other)));
  const kinds = KINDS.filter((kind) => !signs(kind) || signers || change?.kinds.some(signs));
  const borrowed = lent.length + (change?.phase === "restored" ? change.borrowed : 0);
  const changed = lent.length > 0 ? withProviders([...own, ...lent]) : {};
  return next(present, changed, { change: { phase: "restored", kinds, borrowed } });
}

/** What a member has to do to go from one keyring to another. */
export interface Installation {
  /** Its own certificates have to be signed again. */
  reissues: boolean;
  restarts: string[];
}

export function installationOf(before: PkiFiles, after: PkiFiles): Installation {
  const differs = (...names: string[]): boolean => names.some((name) => before[name] !== after[name]);
  // etcd reads its own certificates for each connection, and those that it trusts only when it starts.
  const trustedByEtcd = (files: PkiFiles): string => pemBlocks(files["etcd/ca.crt"]).sort().join("");
  const restarts = {
    etcd: trustedByEtcd(before) !== trustedByEtcd(after),
    "kube-apiserver": differs(...CERTIFICATES, "sa.pub", ENCRYPTION_FILE),
    "kube-controller-manager": differs("ca.crt", "sa.key"),
    "kube-scheduler": differs("ca.crt"),
  };
  return {
    reissues: differs(...AUTHORITIES.map((name) => `${name}.key`)),
    restarts: Object.entries(restarts).flatMap(([pod, isDue]) => (isDue ? pod : [])),
  };
}
