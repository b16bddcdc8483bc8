// Joins a pool's workers. A machine is dialled only if its join differs from the last that succeeded.
import { createHash } from "node:crypto";
import { encodeMemory } from "../../records/memory";
import type { Say } from "../../local/process";
import { onEach } from "../../wipe/call";
import { workerJoinInput } from "../../node/installed-program";
import { performPatiently } from "../../shell/perform";
import type { JoinMemory, JoinRequest } from "../../records/prepare-request";

const FAILURES_IN_FULL = 5;

export async function join(request: JoinRequest, before: JoinMemory | undefined, say: Say): Promise<string> {
  const joins = request.machines.map((machine) => {
    const stdin = workerJoinInput(machine.name, machine, request.apiServers, request.caCertificate);
    return { ...machine, stdin, digest: createHash("sha256").update(stdin).digest("hex").slice(0, 16) };
  });
  const done = new Set(before?.done);
  const failures: string[] = [];
  await onEach(
    joins.filter(({ digest }) => !done.has(digest)),
    (one) => performPatiently(one, one.stdin, say).catch(({ message }: Error) => failures.push(message)),
  );
  if (failures.length === 0) return encodeMemory({ done: joins.map(({ digest }) => digest) } satisfies JoinMemory);
  const firstLines = failures.slice(FAILURES_IN_FULL).map((failure) => failure.split("\n")[0]);
  throw new Error(["", ...failures.slice(0, FAILURES_IN_FULL), ...firstLines].join("\n\n"));
}
