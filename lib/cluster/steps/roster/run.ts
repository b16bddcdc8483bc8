// What the create, update and delete of `roster` do.

import { randomUUID } from "node:crypto";
import { runOverSsh } from "../../../ssh/client";
import { onEach } from "../../../ssh/parallel";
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
import { emptyRoster, encodeRoster, MAX_DEPARTURES, nextRoster, planDestroy } from "./memory";
import { HOLD_CLAIM } from "./program";

export interface RosterRequest {
  step: "roster";
  claim: string;
  owner: string;
  role: "control-plane" | "worker";
  wipe: boolean;
  machines: Record<string, Machine>;
  /** Of each node's request to `prepare`. */
  digests: Record<string, string>;
  remote: KeptScripts;
}

/** Longer than the wait for the machine's lock. */
const CLAIM_SECONDS = 2000;

/** This roster may be a replacement, and then the old one's delete is next. So every machine has to be reached. */
async function holdClaim({ claim, owner, machines, remote }: RosterRequest, before: Roster, say: Say): Promise<void> {
  const input = { claim, owner, holder: before.id, formerClaim: before.claim };
  const failures = await onEach(onlineMachines(machines), async (machine) => {
    const { target, run } = patiently(machine, say);
    const stdin = inputWithText(HOLD_CLAIM, remote.text, machine.name, input);
    const outcome = await runOverSsh(target, { ...run, command: remote.command, stdin, limitSeconds: CLAIM_SECONDS });
    return outcome.kind === "done" ? [] : [`${machine.name} (${machine.host}): ${outcome.reason}`];
  });
  if (failures.flat().length > 0) throw new Error(failures.flat().join("\n"));
}

export async function recordRoster(request: RosterRequest, say: Say): Promise<string> {
  const { claim, machines, wipe, digests } = request;
  const remembered = recall<Roster>();
  const before = remembered ?? emptyRoster(randomUUID());
  const next = nextRoster(before, machines, wipe);
  const departed = next.departures.slice(-MAX_DEPARTURES).map(({ name }) => name);
  const history = nextHistory(before, digests, departed);
  const memory = encodeRoster({ ...next, claim, revision: nextRevision(before), history }, before.nextSerial);
  const claimWasReplaced = (before.claim ?? claim) !== claim;
  if (!remembered || claimWasReplaced) await holdClaim(request, before, say);
  return memory;
}

export async function deleteRoster({ claim, role, wipe, machines, remote }: RosterRequest, say: Say): Promise<void> {
  // Pulumi deletes a pool before its control plane, and would come to that one's protection too late.
  if (readNote(clusterGoesWith(claim)) === PROTECTED_CLUSTER) {
    throw new Error(
      "A component of this pool's cluster has deletionProtection. Nothing was drained or wiped. Run `pulumi up` to make the deleted steps again, with deletionProtection set to false if the cluster is to go. If the machines are gone for good, run `pulumi state delete` on this resource's URN.",
    );
  }
  if (!wipe) return;
  const roster = recall<Roster>() ?? emptyRoster("");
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
