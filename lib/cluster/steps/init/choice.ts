// Which control-plane node makes the cluster, and which one the later steps work on.

import { sortedNames } from "../../plan/lanes";
import type { Facts, FactsByName, MachineState } from "../prepare/facts";

function firstWhere(facts: FactsByName, tests: ((facts: Facts) => boolean)[]): string | undefined {
  const names = sortedNames(Object.keys(facts));
  return tests.flatMap((test) => names.filter((name) => test(facts[name] as Facts)))[0];
}

/**
 * Where `init` runs. Any trace of a cluster comes before a blank machine, because only on a blank one
 * does the step make a new cluster: elsewhere it reports the old one, finishes it, or refuses.
 */
export function chooseInitNode(facts: FactsByName): string {
  const states: MachineState[] = ["member", "evicted", "joining", "initializing", "blank"];
  return firstWhere(facts, [
    (node) => node.serving,
    ...states.map((state) => (node: Facts) => node.state === state),
  ]) as string;
}

/** A member of the cluster that `init` recorded, if one is listed. The machine that ran `init` still says "blank". */
export function chooseMember(facts: FactsByName, init: { cluster: string; nonce: string }): string | undefined {
  const isMember = (node: Facts): boolean => node.state === "member" && node.cluster === init.cluster;
  return firstWhere(facts, [
    (node) => isMember(node) && node.serving,
    (node) => node.nonce === init.nonce && (node.state === "blank" || node.state === "initializing"),
    isMember,
  ]);
}
