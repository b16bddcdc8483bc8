// The program of the steps that run on the operator's machine. It is bundled and kept in state, so that a delete
// needs only Node and OpenSSH. It may import Node's own modules and files that do the same, and nothing else.
import { randomUUID } from "node:crypto";
import { decodeMemory, encodeMemory, type Packed, unpack } from "./encoding";
import type { Phase, ReleaseMemory, ReleaseRequest, ReleaseResult, Request, Roster, RosterRequest } from "./protocol";
import { planRelease } from "./release";
import { retire } from "./retire";
import { emptyRoster, encodeRoster, nextRoster, planDestroy } from "./roster";
import { exitOnSignals } from "./ssh";
import { type Say, visitAll } from "./visits";

/** The stderr of a create or update comes back in an environment variable too. */
const SAVED_STDERR_LIMIT = 64 * 1024;

function recall<T>(): T | undefined {
  const text = process.env.PULUMI_COMMAND_STDOUT;
  return text ? decodeMemory<T>(text) : undefined;
}

function record({ machines, wipe }: RosterRequest): string {
  const before = recall<Roster>() ?? emptyRoster(randomUUID());
  return encodeRoster(nextRoster(before, machines, wipe), before.nextSerial);
}

async function destroy({ claim, wipe, machines, remote }: RosterRequest, say: Say): Promise<void> {
  if (!wipe) return;
  const visits = planDestroy({ ...(recall<Roster>() ?? emptyRoster("")), listed: machines });
  const howToGoOn =
    "Remove the cause and run the command again. The logins come from the last `pulumi up`, so a new one needs an `up` first. " +
    "To leave these machines as they are, run `pulumi state delete` on this resource's URN, then the command again.";
  await visitAll(visits, { remote, call: { mode: "destroy", claim }, howToGoOn }, say);
}

async function release(request: ReleaseRequest, say: Say): Promise<string> {
  const { claim, remote } = request;
  const { visits, keep, forgotten, memory } = planRelease(request, recall<ReleaseMemory>());
  const howToGoOn =
    "Remove the cause and run `pulumi up` again; a machine is dialled with the login that it was last listed with. " +
    "To go on without wiping these machines, run `pulumi up` once with `wipe: false`.";
  const call = { mode: "release", claim, keep } as const;
  const warnings = await visitAll(visits, { remote, call, howToGoOn }, say);
  if (forgotten > 0) {
    warnings.push(
      `${forgotten} machines left the list too many changes ago to be remembered, and may not have been wiped. ` +
        "Wipe them with: npx pulumi-kubeadm reset HOST",
    );
  }
  return encodeMemory({ ...memory, warnings, madeAt: Date.now() } satisfies ReleaseResult);
}

async function perform(phase: Phase, request: Request, say: Say): Promise<string> {
  if (request.step === "release") return release(request, say);
  if (request.step === "retire") await retire(request, say);
  else if (phase === "up") return record(request);
  else await destroy(request, say);
  return "";
}

/** Called by the loader. The output holds logins and a failure shows both streams, so it is written last. */
export async function main(phase: Phase, input: Packed): Promise<void> {
  exitOnSignals();
  let room = phase === "up" ? SAVED_STDERR_LIMIT : Number.POSITIVE_INFINITY;
  const say: Say = (line) => {
    room -= Buffer.byteLength(line) + 1;
    if (room >= 0) console.error(line.replaceAll("\0", ""));
  };
  try {
    process.stdout.write(await perform(phase, unpack<Request>(input), say));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
