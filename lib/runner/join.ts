// Joins a pool's workers. A machine is dialled only if its join differs from the last that succeeded.
import { createHash } from "node:crypto";
import { encodeMemory } from "../operator/encoding";
import type { Say } from "../operator/local-step";
import { onEach } from "../operator/remote-calls";
import { workerJoinInput } from "../steps/on-node";
import { performPatiently } from "./perform";
import type { JoinMemory, JoinRequest } from "./requests";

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
