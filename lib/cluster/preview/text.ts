// A component's forecast as the lines that a preview prints.
import type { Forecast } from "./forecast";

const NAMES_SHOWN = 5;
const LINES_SHOWN = 12;
const WIDEST_COLUMN = 32;

export function shortList(items: string[], shown: number): string {
  return items.length <= shown
    ? items.join(", ")
    : `${items.slice(0, shown).join(", ")} and ${items.length - shown} more`;
}

const nameOf = ({ node = "the cluster", host }: Forecast): string => (host ? `${node} (${host})` : node);

/** The worst comes first, so that it is never cut off. */
const rank = (action: string): number =>
  [/WIPE/, /drain/, /join/, /restart/, /./].findIndex((word) => word.test(action));

/** Machines with the same fate share a line. Undefined if nothing happens to any. */
export function forecastText(heading: string, forecasts: Forecast[]): string | undefined {
  const byAction = new Map<string, Set<string>>();
  for (const one of forecasts)
    byAction.set(one.action, (byAction.get(one.action) ?? new Set<string>()).add(nameOf(one)));
  if (byAction.size === 0) return undefined;

  const rows = [...byAction].sort(([a], [b]) => rank(a) - rank(b));
  const shown = rows
    .slice(0, LINES_SHOWN)
    .map(([action, names]) => [shortList([...names], NAMES_SHOWN), action] as const);
  const width = Math.min(Math.max(...shown.map(([names]) => names.length)), WIDEST_COLUMN);
  const lines = shown.map(([names, action]) => `  ${names.padEnd(width)}  ${action}`);
  const rest = rows.slice(LINES_SHOWN);
  if (rest.length > 0) {
    const count = new Set(rest.flatMap(([, names]) => [...names])).size;
    lines.push(`  and ${count} more machines with changes of their own, of which the worst is: ${rest[0]?.[0]}`);
  }
  return [heading, ...lines].join("\n");
}
