// What the create, update and delete of `roster` do.

import { randomUUID } from "node:crypto";
import type { HostKeys } from "../../../ssh/client";
import { runOverSsh } from "../../../ssh/client";
import { onEach } from "../../../ssh/parallel";
import { mapEntries } from "../../../text/order";
import { dropNote, readNote } from "../../local/notes";
import { recall, type Say } from "../../local/process";
import type { Machine, Roster } from "../../records/roster";
import { patiently } from "../../shell/perform";
import type { KeptScripts } from "../../shell/program";
import { inputWithText } from "../../shell/program";
import { clusterGoesWith, clusterLivesOn, onlineMachines, PROTECTED_CLUSTER } from "../../wipe/cluster-fate";
import type { WipeCall } from "../../wipe/program";
import { visitAll } from "../../wipe/visits";
import { nextHistory, nextRevision } from "./history";
import { afterContact, lacksHostKey, pinnedByRoster, remembersHostKeys } from "./host-keys";
import { emptyRoster, encodeRoster, MAX_DEPARTURES, nextRoster, planDestroy } from "./memory";
import { HOLD_CLAIM } from "./program";

export interface RosterRequest {
  step: "roster";
  claim: string;
  owner: string;
  role: "control-plane" | "worker";
  wipe: boolean;
  rememberHostKeys?: boolean;
  machines: Record<string, Machine>;
  /** Of each node's request to `prepare`. */
  digests: Record<string, string>;
  remote: KeptScripts;
}

/** Longer than the wait for the machine's lock. */
const CLAIM_SECONDS = 2000;

/** The listed machines, with the host keys that the roster has for them. */
function knownMachines({ machines, rememberHostKeys }: RosterRequest, roster: Roster): Record<string, Machine> {
  if (!remembersHostKeys(roster, rememberHostKeys)) return machines;
  return mapEntries(machines, (name, machine) => pinnedByRoster(roster, name, machine));
}

/** Returns the host keys that the machines showed. Every one has to be reached. */
async function holdClaim(
  machines: (Machine & { name: string })[],
  { claim, owner, remote }: RosterRequest,
  before: Roster,
  say: Say,
): Promise<Map<string, HostKeys>> {
  const input = { claim, owner, holder: before.id, formerClaim: before.claim };
  const keys = new Map<string, HostKeys>();
  const failures = await onEach(machines, async (machine) => {
    const { target, run } = patiently(machine, say);
    const outcome = await runOverSsh(target, {
      ...run,
      command: remote.command,
      stdin: inputWithText(HOLD_CLAIM, remote.text, machine.name, input),
      limitSeconds: CLAIM_SECONDS,
      onHostKeys: (shown) => keys.set(machine.name, shown),
    });
    return outcome.kind === "done" ? [] : [`${machine.name} (${machine.host}): ${outcome.reason}`];
  });
  if (failures.flat().length > 0) throw new Error(failures.flat().join("\n"));
  return keys;
}

export async function recordRoster(request: RosterRequest, say: Say): Promise<string> {
  const { claim, wipe, digests } = request;
  const remembered = recall<Roster>();
  const before = remembered ?? { ...emptyRoster(randomUUID()), remembersByDefault: true };
  const memoryOf = (machines: Record<string, Machine>): string => {
    const next = nextRoster(before, machines, wipe);
    const departed = next.departures.slice(-MAX_DEPARTURES).map(({ name }) => name);
    const history = nextHistory(before, digests, departed);
    const kept = { claim, revision: nextRevision(before), history, remembersByDefault: before.remembersByDefault };
    return encodeRoster({ ...next, ...kept }, before.nextSerial);
  };
  const known = knownMachines(request, before);
  // A list that is too large to remember is refused before any machine is dialled.
  const memory = memoryOf(known);

  // A new roster may be a replacement, and then the old one's delete is next.
  const isNewHolder = !remembered || (before.claim ?? claim) !== claim;
  const learns = remembersHostKeys(before, request.rememberHostKeys);
  const due = onlineMachines(known).filter((machine) => isNewHolder || (learns && lacksHostKey(machine)));
  const shown = await holdClaim(due, request, before, say);
  if (!learns || due.length === 0) return memory;
  return memoryOf(mapEntries(known, (name, machine) => afterContact(machine, shown.get(name))));
}

export async function deleteRoster(request: RosterRequest, say: Say): Promise<void> {
  const { claim, role, wipe, remote } = request;
  // Pulumi deletes a pool before its control plane, and would come to that one's protection too late.
  if (readNote(clusterGoesWith(claim)) === PROTECTED_CLUSTER) {
    throw new Error(
      "A component of this pool's cluster has deletionProtection. Nothing was drained or wiped. Run `pulumi up` to make the deleted steps again, with deletionProtection set to false if the cluster is to go. If the machines are gone for good, run `pulumi state delete` on this resource's URN.",
    );
  }
  if (!wipe) return;
  const roster = recall<Roster>() ?? emptyRoster("");
  const machines = knownMachines(request, roster);
  const own = { claim, holder: roster.id };
  const destroysCluster = role === "control-plane" && !(await clusterLivesOn(machines, remote, own));
  const call: WipeCall = destroysCluster
    ? { ...own, mode: "destroy" }
    : { ...own, mode: "leave", doomedCluster: readNote(clusterGoesWith(claim)) };
  const howToGoOn =
    "Remove the cause and run the command again. The logins come from the last `pulumi up`, so a new one needs an `up` first. " +
    "To leave these machines as they are, run `pulumi state delete` on this resource's URN, then the command again.";
  await visitAll(planDestroy({ ...roster, listed: machines }), { remote, call, howToGoOn }, say);
  dropNote(clusterGoesWith(claim));
}
