// Unlisted machines: each must be blank, or have been left marked in a way that the docs allow.
import { expect } from "vitest";
import { markerOf } from "./checks";
import { type Layout, listed, spares } from "./steps";

/** Whether a run said that the machine at this address was not wiped. */
export function warnedOf(printed: string, host: string): boolean {
  return printed.split("\n").some((line) => line.includes(`(${host}) was not wiped`));
}

/**
 * Wipes the marked machines that a user would know to `reset`, and fails on any other.
 * `printed` is the output of the round's runs, and `imported` the layout of the older state, if the round took one.
 */
export async function reclaimSpares({ lab, stack }, layout: Layout, printed: string, imported?: Layout) {
  const reset: string[] = [];
  for (const machine of spares(layout)) {
    const { name, state } = await markerOf(lab, machine);
    if (!state) continue;
    const host = lab.hosts[machine];
    const wasForgotten = imported !== undefined && listed(imported)[name] !== machine;
    if (!wasForgotten && !warnedOf(printed, host)) {
      throw new Error(`${machine} is unlisted and still marked as ${name} (${state}), and no run warned of it.`);
    }
    const { status, output } = await stack.cli(
      "reset",
      host,
      "--yes",
      "--user",
      "ops",
      "--identity",
      `${lab.folder}/id`,
    );
    expect(status, `the exit status of \`reset\`, which printed:\n${output}`).toBe(0);
    expect(await markerOf(lab, machine), `the marker of ${machine} after \`reset\``).toEqual({});
    reset.push(machine);
  }
  return reset;
}
