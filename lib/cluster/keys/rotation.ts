// Takes the members through the phases of a change of keys. Each holds its keyring and the phase that it is in, so a run
// that was cut off anywhere is finished by the next.

import { isDeepStrictEqual } from "node:util";
import type { Dependents } from "./dependents";
import { STILL_TRUSTED, warningsAfterDistrust, warningsAfterRotation, whyNotDistrust } from "./dependents";
import { keysOf, storedPrefix } from "./encryption";
import type { Change, Keyring, PkiFiles, Signing } from "./keyring";
import { signingOf } from "./keyring";
import type { Installation } from "./phases";
import { distrustOld, endChange, installationOf, switchToNew, trustNew } from "./phases";
import type { Wishes } from "./wishes";
import { distrustIsDue, hasWork, kindsToRotate, signs, wishProblems } from "./wishes";

export interface Holding {
  member: string;
  ring: Keyring;
  /** It has yet to restart with these keys. */
  isPending: boolean;
}

/** What the cluster's own objects need after a change. */
export interface Chores {
  /** Every Secret must begin with this in etcd. */
  secretPrefix?: string;
  renewsTokens?: boolean;
  /** The CAs are published, and these of our add-ons restart to read them. */
  afterNewCa?: "metrics" | "all";
}

/** The listed control-plane members. */
export interface Members {
  read(): Promise<Holding[]>;
  /** Throws if the cluster has a member that would miss a change. */
  requireAll(): void;
  /** Takes a backup. Returns new CAs if they are asked for, and changes nothing. */
  begin(wantsAuthorities: boolean): Promise<PkiFiles>;
  install(member: string, ring: Keyring, installation: Installation): Promise<void>;
  /** Returns a member's time at the end. */
  doChores(chores: Chores): Promise<string>;
  /** Has their kubelets follow, if they have not. */
  follow(signing: Signing): Promise<void>;
  dependents(since: string): Promise<Dependents>;
}

export interface Outcome {
  ring: Keyring;
  warnings: string[];
}

/** An edit to `encryptSecrets` that was undone may have left a file without a key on some members. */
function privatePart({ files }: Keyring): unknown {
  const keys = Object.entries(files).filter(([name]) => name.endsWith(".key"));
  return [keys.sort(), keysOf(files)];
}

function newestOf(holdings: Holding[]): Keyring {
  const [newest, ...others] = holdings.toSorted((a, b) => b.ring.record.generation - a.ring.record.generation);
  const { member, ring } = newest as Holding;
  const rival = others.find(
    (other) =>
      other.ring.record.generation === ring.record.generation &&
      !isDeepStrictEqual(privatePart(other.ring), privatePart(ring)),
  );
  if (!rival) return ring;
  throw new Error(
    `${member} and ${rival.member} have different keys in /etc/kubernetes/pki, and nothing says which are right. No key was changed. Make the files the same, or replace the member that is wrong.`,
  );
}

const isBehind = ({ ring, isPending }: Holding, wanted: Keyring): boolean =>
  isPending || ring.record.generation < wanted.record.generation;

/** One whose restart was cut off goes first, since the others may need its vote. */
async function handOut(members: Members, holdings: Holding[], ring: Keyring): Promise<Holding[]> {
  const behind = holdings.filter((holding) => isBehind(holding, ring));
  for (const { member, ring: had } of behind.sort((a, b) => Number(b.isPending) - Number(a.isPending))) {
    await members.install(member, ring, installationOf(had.files, ring.files));
  }
  return holdings.map(({ member }) => ({ member, ring, isPending: false }));
}

function choresOf({ files }: Keyring, { phase, kinds }: Change): Chores {
  const newCa = kinds.includes("certificateAuthority");
  if (phase === "distrusting") return { afterNewCa: newCa ? "all" : undefined };
  // metrics-server checks the kubelets' certificates, which come without the bridge. After a restore, any pod may have
  // started with the backup's CA.
  const addOns = phase === "restored" ? "all" : "metrics";
  return {
    secretPrefix: kinds.includes("encryptionKey") ? storedPrefix(files) : undefined,
    renewsTokens: phase === "restored" && kinds.includes("serviceAccountKey"),
    afterNewCa: newCa ? addOns : undefined,
  };
}

async function beginDistrust(members: Members, ring: Keyring, wishes: Wishes): Promise<Keyring> {
  const { signers, trustsOld } = ring.record;
  if (signers && trustsOld.some(signs)) {
    const refusal = whyNotDistrust(await members.dependents(signers.since), ring.record);
    if (refusal) throw new Error(refusal);
  }
  // The API server takes only the token that is in the Secret, so a new one ends the old at once.
  if (trustsOld.includes("serviceAccountKey")) await members.doChores({ renewsTokens: true });
  return distrustOld(ring, wishes);
}

/** The keyring after this one, or undefined if the wishes have been granted. */
async function nextKeyring(members: Members, ring: Keyring, wishes: Wishes): Promise<Keyring | undefined> {
  const { change, signers } = ring.record;
  if (change?.phase === "trusting") return switchToNew(ring, change);
  if (change) return endChange(ring, change, await members.doChores(choresOf(ring, change)));
  if (signers) await members.follow(signingOf(ring));
  const kinds = kindsToRotate(ring, wishes);
  if (kinds.length > 0) {
    return trustNew(ring, kinds, wishes.revisions, await members.begin(kinds.includes("certificateAuthority")));
  }
  return distrustIsDue(ring, wishes) ? beginDistrust(members, ring, wishes) : undefined;
}

/** What a change leaves to the user is said by the first run that succeeds after it. */
async function warningsOf(members: Members, { record }: Keyring, lastGeneration: number): Promise<string[]> {
  const { signers, ended, generation, trustsOld } = record;
  const reminder = trustsOld.length > 0 ? [STILL_TRUSTED] : [];
  const isNews = generation > lastGeneration && ended?.phase !== "restored";
  if (!isNews || !signers || !ended?.kinds.some(signs)) return reminder;
  const dependents = await members.dependents(signers.since);
  if (ended.phase === "distrusting") return warningsAfterDistrust(dependents, ended.kinds);
  return [...reminder, ...warningsAfterRotation(dependents, record)];
}

/** A webhook may refuse these chores until its pods run again, on workers that are waiting for this step. */
function leftOpen(ring: Keyring, { message }: Error): Outcome {
  const advice = "Once the cluster is whole, set reconcile to any new text and run pulumi up";
  return { ring, warnings: [`The restored data still has the backup's keys. ${advice}. ${message}`] };
}

/** `lastGeneration` is that of the keyring with which a run last succeeded. */
export async function grantWishes(members: Members, wishes: Wishes, lastGeneration = 0): Promise<Outcome> {
  let holdings = await members.read();
  let ring = newestOf(holdings);
  const problems = wishProblems(ring, wishes);
  if (problems.length > 0) throw new Error(problems.join("\n"));
  if (hasWork(ring, wishes) || holdings.some((holding) => isBehind(holding, ring))) members.requireAll();

  for (;;) {
    holdings = await handOut(members, holdings, ring);
    let following: Keyring | undefined;
    try {
      following = await nextKeyring(members, ring, wishes);
    } catch (error) {
      const isAllThatIsLeft = !hasWork({ ...ring, record: { ...ring.record, change: undefined } }, wishes);
      if (ring.record.change?.phase === "restored" && isAllThatIsLeft) return leftOpen(ring, error as Error);
      throw error;
    }
    if (!following) return { ring, warnings: await warningsOf(members, ring, lastGeneration) };
    ring = following;
  }
}
