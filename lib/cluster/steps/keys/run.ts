// What `keys` does on the user's computer: it dials the machines in the order that ../../keys/rotation.ts decides.

import { resetCommand } from "../../../ssh/address";
import { onEach } from "../../../ssh/parallel";
import type { NamedTarget } from "../../../ssh/target";
import type { Change, Keyring, Signing } from "../../keys/keyring";
import { filesOf, readKeyring, shortDigest } from "../../keys/keyring";
import type { Members } from "../../keys/rotation";
import { grantWishes } from "../../keys/rotation";
import type { Wishes } from "../../keys/wishes";
import { needsEveryMember } from "../../keys/wishes";
import type { Say } from "../../local/process";
import type { Preparation } from "../../node/installed-program";
import { installedInput } from "../../node/installed-program";
import { encodeMemory } from "../../records/memory";
import type { Answer, Fields } from "../../shell/answer";
import { readAnswer } from "../../shell/answer";
import { performPatiently } from "../../shell/perform";
import type { ShellProgram } from "../../shell/program";
import { packedInput } from "../../shell/scripts";
import type { OnCluster } from "./program";
import {
  BEGIN_ROTATION,
  CONFIRM_FOLLOWERS,
  DO_KEY_CHORES,
  followProgram,
  INSTALL_KEYS,
  LIST_DEPENDENTS,
  READ_KEYS,
} from "./program";

export type KeyHolder = NamedTarget & Preparation & { nodeIP: string };

export interface KeyWork extends OnCluster {
  /** Those that are not offline. */
  machines: KeyHolder[];
  signsKubelets: boolean;
}

/** It has neither field in a cluster whose keys have never been asked to change, and then dials nothing. */
export interface KeysRequest {
  step: "keys";
  controlPlane?: KeyWork & { wishes: Wishes; offline: string[] };
  pool?: KeyWork & { signing: Signing };
}

/** What `keys` remembers. This is a stored format. */
export interface KeysMemory {
  /** Secret. The control plane's keys, which `restore` prefers to those of an older backup. */
  ring?: Keyring;
  /** A digest for each worker that has followed. */
  followed?: string[];
  warnings: string[];
  /** When the warnings were made, in milliseconds since 1970. */
  madeAt: number;
}

/** A kubelet's restart disturbs no pod. */
const KUBELETS_AT_ONCE = 10;

const PHASES: Record<Change["phase"], string> = {
  trusting: "trusting the new keys",
  switching: "switching to the new keys",
  distrusting: "dropping the old keys",
  restored: "taking the keys of the restore",
};

async function onNode<Input, F extends Fields>(
  machine: KeyHolder,
  program: ShellProgram<Input & { nonce: string }, F>,
  input: Input,
  say: Say,
): Promise<Answer<F>> {
  const stdin = installedInput(program, machine.name, { ...input, nonce: machine.nonce });
  return readAnswer(program.answer, await performPatiently(machine, stdin, say));
}

async function onCluster<Input, F extends Fields>(
  { role, owner, member }: OnCluster,
  program: ShellProgram<Input & OnCluster, F>,
  input: Input,
  say: Say,
): Promise<Answer<F>> {
  const stdin = packedInput(program, member.name, { ...input, role, owner, member });
  return readAnswer(program.answer, await performPatiently(member, stdin, say));
}

/** The first goes alone, so that a fault stops the run at one node. */
async function follow(work: KeyWork, signing: Signing, atOnce: number, say: Say): Promise<void> {
  const waiting = [...work.machines];
  for (let count = 1; waiting.length > 0; count = atOnce) {
    const batch = waiting.splice(0, count);
    await onEach(batch, (machine) => onNode(machine, followProgram(work.role), signing, say));
    const addresses = Object.fromEntries(batch.map(({ name, nodeIP }) => [name, nodeIP]));
    await onCluster(work, CONFIRM_FOLLOWERS, { addresses, keys: signing.keys, signsKubelets: work.signsKubelets }, say);
  }
}

function membersOverSsh(work: NonNullable<KeysRequest["controlPlane"]>, say: Say): Members {
  const { machines, offline, wishes } = work;
  const named = (name: string): KeyHolder => machines.find((machine) => machine.name === name) as KeyHolder;
  const inEtcd = new Set<string>();
  return {
    read: () =>
      onEach(machines, async (machine) => {
        const { pki, pending, member } = await onNode(machine, READ_KEYS, {}, say);
        for (const address of member) inEtcd.add(address);
        return { member: machine.name, ring: readKeyring(pki), isPending: pending };
      }),
    requireAll() {
      if (offline.length > 0) throw new Error(needsEveryMember(`${offline.join(", ")} is offline`));
      const unlisted = [...inEtcd].filter((address) => !machines.some(({ nodeIP }) => nodeIP === address));
      if (unlisted.length > 0) throw new Error(needsEveryMember(`etcd also has a member at ${unlisted.join(", ")}`));
      const outsider = machines.find(({ nodeIP }) => inEtcd.size > 0 && !inEtcd.has(nodeIP));
      if (outsider) {
        const cure = `Take it out of nodes, or give it a new id after: ${resetCommand(outsider)}`;
        throw new Error(`${outsider.name} is not a member of etcd, and so cannot take the cluster's keys. ${cure}`);
      }
    },
    async begin(wantsAuthorities) {
      const input = { wantsAuthorities, ownAuthority: wishes.ownAuthority };
      return (await onNode(named(work.member.name), BEGIN_ROTATION, input, say)).pki;
    },
    async install(member, ring, installation) {
      const { change } = ring.record;
      const phase = change ? PHASES[change.phase] : "recording the cluster's keys";
      await onNode(
        named(member),
        INSTALL_KEYS,
        { ...installation, files: filesOf(ring), listed: machines.length, phase },
        say,
      );
    },
    doChores: async (chores) => (await onCluster(work, DO_KEY_CHORES, chores, say)).now,
    follow: (signing) => follow(work, signing, 1, say),
    dependents: (since) => onCluster(work, LIST_DEPENDENTS, { since }, say),
  };
}

/** A worker is dialled only if it has been prepared again, or the keys have changed, since it last followed. */
async function followWithPool(work: NonNullable<KeysRequest["pool"]>, followed: string[], say: Say): Promise<string[]> {
  const { signing, machines } = work;
  const digestOf = ({ stamp }: KeyHolder): string => shortDigest(`${stamp} ${signing.keys} ${signing.caCertificate}`);
  const behind = machines.filter((machine) => !followed.includes(digestOf(machine)));
  await follow({ ...work, machines: behind }, signing, KUBELETS_AT_ONCE, say);
  return machines.map(digestOf);
}

export async function changeKeys(
  { controlPlane, pool }: KeysRequest,
  before: KeysMemory | undefined,
  say: Say,
): Promise<string> {
  const lastGeneration = before?.ring?.record.generation;
  const outcome =
    controlPlane && (await grantWishes(membersOverSsh(controlPlane, say), controlPlane.wishes, lastGeneration));
  const followed = pool && (await followWithPool(pool, before?.followed ?? [], say));
  return encodeMemory({ warnings: [], ...outcome, followed, madeAt: Date.now() } satisfies KeysMemory);
}
