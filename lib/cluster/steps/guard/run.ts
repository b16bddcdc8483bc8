// The program of a component's `guard`. Pulumi skips its delete when the component itself is deleted. So the delete runs
// only when children are deleted without their component, and it fails, which stops Pulumi before the deletes that wipe.
import { leaveNote, readNote } from "../../local/notes";
import type { Phase } from "../../local/process";

export interface GuardRequest {
  /** As messages name it. */
  component: string;
  urn: string;
}

function refusal({ component, urn }: GuardRequest): string {
  return [
    `Steps of ${component} were to be deleted without the component itself. Nothing was drained or wiped.`,
    "Run `pulumi up` to make the deleted steps again. To remove a machine, take it out of `nodes`.",
    `To delete the whole component, take it out of the program, or target it too: ${urn}`,
    "If this guard is only left over from a replacement that was cut off, run `pulumi up --replace` with the guard's URN.",
  ].join("\n");
}

/**
 * The note has the time of the newest guard, and then those of the older ones that have been deleted since.
 * One of those can only be here again because an older copy of the state was imported.
 */
function passesAsReplaced(subject: string, madeAt: string): boolean {
  const times = readNote(subject)?.split(" ") ?? [];
  if (!(Number(times[0]) > Number(madeAt)) || times.includes(madeAt)) return false;
  leaveNote(subject, [...times, madeAt].join(" "));
  return true;
}

/** Called by the loader. A guard's output is the time when it was made. */
export function main(phase: Phase, request: GuardRequest): void {
  const subject = `guard of ${request.urn}`;
  const madeAt = phase === "create" ? String(Date.now()) : (process.env.PULUMI_COMMAND_STDOUT ?? "");
  if (phase === "create") leaveNote(subject, madeAt);
  if (phase !== "delete") {
    process.stdout.write(madeAt);
    return;
  }
  if (passesAsReplaced(subject, madeAt)) return;
  console.error(refusal(request));
  process.exitCode = 1;
}
