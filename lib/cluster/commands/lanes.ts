import type * as pulumi from "@pulumi/pulumi";
import { knownValue } from "../../pulumi/checked-arguments";
import { UNKNOWN } from "../../validation/values";
import type { After } from "../component";
import { predecessors } from "../plan/lanes";
import type { PreparedNode } from "../steps/prepare/resource";

export interface Lanes {
  /** How many nodes may be in progress at once. */
  count: number;
  after: pulumi.Resource[];
  /** Nodes that go before the others. */
  first?: pulumi.Input<string[]>;
}

/** Makes steps for each node, so that each waits for the node before it in its lane. `make` returns a node's last step. */
export function inLanes(
  nodes: PreparedNode[],
  { count, after, first = [] }: Lanes,
  make: (node: PreparedNode, turn: After) => pulumi.Resource,
): pulumi.Resource[] {
  const names = nodes.map((node) => node.name);
  const order = knownValue(first).then(
    (given) => predecessors(names, count, given === UNKNOWN ? [] : (given as string[])),
    // The failure reaches the program through the step that `first` comes from.
    () => predecessors(names, count),
  );
  const made = new Map<string | undefined, pulumi.Resource>();
  for (const node of nodes) {
    const waitsFor = order.then((before) => {
      const previous = made.get(before.get(node.name));
      return previous ? [previous] : after;
    });
    made.set(node.name, make(node, { after: waitsFor }));
  }
  return [...made.values()];
}
