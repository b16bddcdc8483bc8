// Pulumi keeps no trace of a step that failed or was cut off. If the edit is then undone, the step's input is the one in
// state again, and Pulumi would skip it, whatever the cut-off run did to the machine. The roster runs before any machine
// is touched, so it is the trace: it notes when a node's settings are ones that it has had before.
import type { History, Roster } from "../../records/roster";

const KEPT_DIGESTS = 5;
/** The digest of a node that is not listed. */
const UNLISTED = "";

/** The history of one node once a roster with this digest for it has run. */
export function historyAfter(before: Roster, name: string, digest: string): History {
  const was = before.history && Object.hasOwn(before.history, name) ? before.history[name] : undefined;
  if (was?.digests.at(-1) === digest) return was;
  const earlier = was?.digests ?? [];
  const digests = [...earlier.filter((one) => one !== digest), digest].slice(-KEPT_DIGESTS);
  return earlier.includes(digest) ? { digests, returnedIn: nextRevision(before) } : { digests };
}

export function nextRevision(before: Roster): number {
  return (before.revision ?? 0) + 1;
}

/** For the listed nodes, and for those in `departed`, which may be listed again. */
export function nextHistory(
  before: Roster,
  digests: Record<string, string>,
  departed: string[],
): Record<string, History> {
  const known = departed.filter((name) => Object.hasOwn(before.history ?? {}, name));
  const all = new Map([...known.map((name) => [name, UNLISTED] as const), ...Object.entries(digests)]);
  return Object.fromEntries([...all].map(([name, digest]) => [name, historyAfter(before, name, digest)]));
}
