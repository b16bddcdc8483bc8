// What a component knows of its nodes at the end of a run.

import type { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { requireRegistration } from "../pulumi/internals/sdk";
import { failIfSkipped } from "../pulumi/skipped-resources";
import type { NodeStatus } from "./args/node";
import type { NodeComponent } from "./component";
import { readAnswer } from "./shell/answer";
import type { Settlement } from "./steps/settle/program";
import { SETTLEMENT } from "./steps/settle/program";
import type { SettleStep } from "./steps/settle/resource";

export interface RunOutcome {
  nodes: pulumi.Output<Record<string, NodeStatus>>;
  /** How many have been Ready for `minReadySeconds`. */
  availableNodes: pulumi.Output<number>;
  /** Secret. All that `settle` printed. */
  printed: pulumi.Output<string>;
}

export function nodeStatuses({ node: rows }: Settlement): Record<string, NodeStatus> {
  const entries = rows.map(({ name, uid, nodeIP, providerID, kubeletVersion, ready }) => {
    return [name, { uid, nodeIP, ...(providerID && { providerID }), kubeletVersion, ready: ready === "True" }];
  });
  return Object.fromEntries(entries);
}

function warningsOf({ unhealthy, doubt, notice }: Settlement): string[] {
  const notReady = `${unhealthy.join(", ")}: not Ready when last seen. Mend it, mark it offline or take it out of nodes.`;
  const ofThisRun = notice.filter(({ time }) => Number(time) * 1000 >= performance.timeOrigin);
  return [...(unhealthy.length > 0 ? [notReady] : []), ...doubt, ...ofThisRun.map(({ text }) => text)];
}

/** Its Outputs wait for `lastStep`. It logs the warnings of `settle`, and fails a run in which that step was skipped or not reached. */
export function outcomeOfRun(component: NodeComponent, settle: SettleStep, lastStep: local.Command): RunOutcome {
  requireRegistration(lastStep, component.title);
  void failIfSkipped(lastStep.stdout, component.resource, component.title);
  const printed = pulumi.all([settle.printed, lastStep.urn]).apply(([stdout]) => stdout);
  const settlement = pulumi.unsecret(printed.apply((stdout) => readAnswer(SETTLEMENT, stdout)));
  settlement.apply((found) => {
    for (const warning of warningsOf(found)) pulumi.log.warn(warning, component.resource);
  });
  return {
    nodes: settlement.apply(nodeStatuses),
    availableNodes: settlement.apply(({ node }) => node.filter(({ available }) => available === "yes").length),
    printed,
  };
}
