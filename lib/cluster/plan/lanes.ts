/** Names in the one order that every step uses, whatever the order in the program. */
export function sortedNames(names: string[]): string[] {
  return names.toSorted();
}

/** How many nodes may be disturbed at once. With none to spare, `admit` refuses whatever would disturb one. */
export function laneCount(maxUnavailable: number, offline: number): number {
  return Math.max(1, maxUnavailable - offline);
}

/**
 * For each name, the one that has to finish before it, so that at most `lanes` are in progress at once.
 * The `unavailable` go first: they cost nothing, and the others may have no room until they are mended.
 */
export function predecessors(
  names: string[],
  lanes: number,
  unavailable: string[] = [],
): Map<string, string | undefined> {
  const first = new Set(unavailable);
  const sorted = sortedNames(names).sort((a, b) => Number(first.has(b)) - Number(first.has(a)));
  return new Map(sorted.map((name, index) => [name, sorted[index - lanes]]));
}
