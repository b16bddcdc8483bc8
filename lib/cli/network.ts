// `pulumi-kubeadm status --network`: has a member of each cluster prove the network on all of its nodes.

import { performOnFirst } from "./on-machine";
import { PROVE_NETWORK } from "./programs";
import type { StackComponent } from "./stack";

export interface Findings {
  problems: string[];
  /** What could not be proved, which does not show that it is broken. */
  warnings: string[];
}

export async function proveNetworks(components: StackComponent[]): Promise<Findings> {
  const planes = components.filter(({ clusterId }) => clusterId);
  if (planes.length === 0)
    throw new Error("--network needs the stack that has the ControlPlane. It covers the pools of other stacks too.");
  const findings: Findings = { problems: [], warnings: [] };
  for (const { name, clusterId, machines } of planes) {
    const ifAllFail = `${name}: No control-plane node could prove the network.`;
    try {
      const [, report] = await performOnFirst(machines, PROVE_NETWORK, {
        input: { clusterId: clusterId as string },
        ifAllFail,
      });
      findings.problems.push(...report.fault);
      findings.warnings.push(...report.doubt);
    } catch (error) {
      findings.problems.push((error as Error).message);
    }
  }
  return findings;
}
