// What every step on the operator's machine does with its process.
import { decodeMemory } from "../records/memory";
import { exitOnSignals } from "../../ssh/client";

export type Say = (line: string) => void;

/** The stderr of a step with a memory comes back in an environment variable too. */
const SAVED_STDERR_LIMIT = 64 * 1024;

/** What the step printed when it last succeeded. */
export function recall<T>(): T | undefined {
  const text = process.env.PULUMI_COMMAND_STDOUT;
  return text ? decodeMemory<T>(text) : undefined;
}

/** The output holds secrets and a failure shows both streams, so it is written last. `saved`: it stays in state. */
export async function runLocalStep(saved: boolean, work: (say: Say) => Promise<string>): Promise<void> {
  exitOnSignals();
  let room = saved ? SAVED_STDERR_LIMIT : Number.POSITIVE_INFINITY;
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
