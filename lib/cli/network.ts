// `pulumi-kubeadm status --network`: has a member of each cluster prove the network on all of its nodes.
import { performOnFirst } from "./on-machine";
import type { Component } from "./stack";

export interface Findings {
  problems: string[];
  /** What could not be proved, which does not show that it is broken. */
  warnings: string[];
}

export async function proveNetworks(components: Component[]): Promise<Findings> {
  const planes = components.filter(({ clusterId }) => clusterId);
  if (planes.length === 0)
    throw new Error("--network needs the stack that has the ControlPlane. It covers the pools of other stacks too.");
  const findings: Findings = { problems: [], warnings: [] };
  for (const { name, clusterId, machines } of planes) {
    const nobody = `${name}: No control-plane node could prove the network.`;
    try {
      const [, report] = await performOnFirst(machines, {
        step: "network",
        variables: { CLUSTER_ID: clusterId },
        nobody,
      });
      findings.problems.push(...report.all("fault"));
      findings.warnings.push(...report.all("doubt"));
    } catch (error) {
      findings.problems.push((error as Error).message);
    }
  }
  return findings;
}
