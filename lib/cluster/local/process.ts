// What every step on the computer that runs Pulumi does with its process.

import { exitOnSignals } from "../../ssh/client";
import { decodeMemory } from "../records/memory";

/** A resource without an update command runs its create for an update too. */
export type Phase = "create" | "update" | "delete";

export type Say = (line: string) => void;

/** The stderr of a step with a memory comes back in an environment variable too. */
const SAVED_STDERR_LIMIT = 64 * 1024;

/** What the step printed when it last succeeded. */
export function recall<T>(): T | undefined {
  const text = process.env.PULUMI_COMMAND_STDOUT;
  return text ? decodeMemory<T>(text) : undefined;
}

/** The output holds secrets and a failure shows both streams, so it is written last. */
export async function runLocalStep(
  { outputIsKept }: { outputIsKept: boolean },
  work: (say: Say) => Promise<string>,
): Promise<void> {
  exitOnSignals();
  let room = outputIsKept ? SAVED_STDERR_LIMIT : Number.POSITIVE_INFINITY;
  const say: Say = (line) => {
    room -= Buffer.byteLength(line) + 1;
    if (room >= 0) console.error(line.replaceAll("\0", ""));
  };
  try {
    process.stdout.write(await work(say));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
