// A reimaged machine has a new host key. `restore` asks whether to trust it, and then has the stack remember it.

import { createHash } from "node:crypto";
import { decodeMemory, encodeMemory } from "../cluster/records/memory";
import type { Machine, Roster } from "../cluster/records/roster";
import type { HostKeys } from "../ssh/client";
import { runOverSsh } from "../ssh/client";
import { onEach } from "../ssh/parallel";
import { confirm } from "./confirm";
import type { StackComponent, StackMachine, StackOptions } from "./stack";
import { exportState, importState } from "./stack";

/** As `ssh-keygen -l` prints it. */
function fingerprintOf(key: string): string {
  const blob = Buffer.from(key.split(" ")[1] ?? "", "base64");
  return `SHA256:${createHash("sha256").update(blob).digest("base64").replace(/=+$/, "")}`;
}

/** No password is sent, since the machine is not yet trusted. */
async function presentKey(machine: StackMachine): Promise<string | undefined> {
  let seen: HostKeys = {};
  const target = { ...machine, ssh: { ...machine.ssh, hostKey: undefined, password: undefined } };
  await runOverSsh(target, {
    command: "true",
    stdin: "",
    limitSeconds: 60,
    retries: 0,
    onHostKeys: (keys) => (seen = keys),
  });
  return seen.machine;
}

/** The new keys of those machines whose old ones were only learnt, by name. A key that the program gives stays. */
export async function acceptNewKeys(changed: StackMachine[], options: { yes?: boolean }): Promise<Map<string, string>> {
  const learnt = changed.filter(({ ssh, learnt }) => ssh?.hostKey === learnt?.machine);
  const found = await onEach(learnt, async (machine) => ({ machine, key: await presentKey(machine) }));
  const keys = new Map<string, string>();
  for (const { machine, key } of found) {
    if (key === undefined) continue;
    console.error(`${machine.name} (${machine.host}) has a new host key, ${fingerprintOf(key)}.`);
    keys.set(machine.name, key);
  }
  const question = "They may get all of the cluster's keys. Have you reimaged them?";
  if (keys.size > 0 && !(await confirm(question, options))) throw new Error("Nothing was changed.");
  return keys;
}

export function withNewKey<T extends Machine>(machine: T, hostKey: string | undefined): T {
  return hostKey === undefined
    ? machine
    : { ...machine, ssh: { ...machine.ssh, hostKey }, learnt: { ...machine.learnt, machine: hostKey } };
}

/** The roster's memory is the only part of the state that changes. */
export async function rememberNewKeys(
  { roster: memory }: StackComponent,
  keys: Map<string, string>,
  options: StackOptions,
): Promise<void> {
  if (keys.size === 0) return;
  const roster = decodeMemory<Roster>(memory);
  const listed = Object.entries(roster.listed).map(([name, machine]) => [name, withNewKey(machine, keys.get(name))]);
  const state = await exportState(options);
  if (!state.includes(memory))
    throw new Error("A run has changed the stack meanwhile. Nothing was changed. Run restore again.");
  await importState(state.replaceAll(memory, encodeMemory({ ...roster, listed: Object.fromEntries(listed) })), options);
}
