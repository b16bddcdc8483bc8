// What the create, update and delete of `roster` do, and the delete of a pool's `notice`, which prepares for it.
import { randomUUID } from "node:crypto";
import { nextHistory, nextRevision } from "./history";
import { recall, type Say } from "../../local/process";
import { dropNote, leaveNote, readNote } from "../../local/notes";
import type { Machine, NoticeRequest, RemoteProgram, Roster, RosterRequest } from "../../records/roster";
import { callClaim, callWipe, onEach, type WipeCall } from "../../wipe/call";
import { emptyRoster, encodeRoster, MAX_DEPARTURES, nextRoster, planDestroy } from "./memory";
import { visitAll } from "../../wipe/visits";

/** The subject of the note that says which cluster is being destroyed together with a pool. */
export const clusterGoesWith = (poolClaim: string): string => `the cluster that goes with ${poolClaim}`;

const online = (machines: Record<string, Machine>): (Machine & { name: string })[] =>
  Object.entries(machines).flatMap(([name, machine]) => (machine.offline ? [] : [{ ...machine, name }]));

/** This roster may be a replacement, and then the old one's delete is next. So every machine has to be reached. */
async function holdClaim({ claim, owner, machines, remote }: RosterRequest, before: Roster, say: Say): Promise<void> {
  const variables = { CLAIM: claim, HOLDER: before.id, FORMER_CLAIM: before.claim, OWNER: owner };
  const failures = await onEach(online(machines), (machine) => callClaim(machine, remote, variables, say));
  const text = failures.filter((failure) => failure !== undefined).join("\n");
  if (text) throw new Error(text);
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

/** True if a control-plane machine says that another component, stack or roster stands for its cluster too. */
async function clusterLivesOn(
  members: Record<string, Machine>,
  remote: RemoteProgram,
  call: Pick<WipeCall, "claim" | "holder">,
): Promise<boolean> {
  const answers = await onEach(online(members), (member) =>
    callWipe(member, remote, { ...call, mode: "inspect", name: member.name, retries: 0 }),
  );
  return answers.some((answer) => answer.kind === "done" && answer.livesOn);
}

/** `retire` is deleted next, and takes the note back unless Pulumi skips it because the control plane goes too. */
export async function giveNotice({ claim, controlPlane, remote }: NoticeRequest): Promise<void> {
  if (await clusterLivesOn(controlPlane.members, remote, { claim: controlPlane.claim })) return;
  leaveNote(clusterGoesWith(claim), controlPlane.clusterId);
}

export async function deleteRoster({ claim, role, wipe, machines, remote }: RosterRequest, say: Say): Promise<void> {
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
