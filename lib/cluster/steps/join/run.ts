// Joins a pool's workers. A machine is dialled only if its join differs from the last that succeeded.

import { createHash } from "node:crypto";
import { onEach } from "../../../ssh/parallel";
import type { NamedTarget } from "../../../ssh/target";
import type { Say } from "../../local/process";
import type { Preparation } from "../../node/installed-program";
import { installedInput } from "../../node/installed-program";
import { encodeMemory } from "../../records/memory";
import { performPatiently } from "../../shell/perform";
import { WORKER_JOIN } from "./program";

export type Joiner = NamedTarget & Preparation;

export interface JoinRequest {
  step: "join";
  machines: Joiner[];
  clusterId: string;
  apiServers: string[];
  caCertificate: string;
}

/** What a pool's `join` remembers: a digest of each join that it has made. */
export interface JoinMemory {
  done: string[];
}

const FAILURES_IN_FULL = 5;

export async function joinWorkers(request: JoinRequest, before: JoinMemory | undefined, say: Say): Promise<string> {
  const joins = request.machines.map((machine) => {
    const stdin = installedInput(WORKER_JOIN, machine.name, { ...request, ...machine });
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
