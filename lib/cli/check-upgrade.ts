// `pulumi-kubeadm check-upgrade`: asks the live cluster what would stop an upgrade, and changes nothing.

import { type Command, InvalidArgumentError } from "commander";
import { parseVersion, whyNotKubernetesVersion } from "../releases/versions";
import { exitOnSignals } from "../ssh/client";
import { onEach } from "../ssh/parallel";
import { ask } from "./on-machine";
import { CHECK_UPGRADE } from "./programs";
import type { StackComponent, StackOptions } from "./stack";
import { addClusterOption, controlPlaneOf, readStack } from "./stack";
import type { Asked } from "./upgrade-obstacles";
import { upgradeObstacles } from "./upgrade-obstacles";

function kubernetesVersion(text: string): string {
  const reason = whyNotKubernetesVersion(text);
  if (reason) throw new InvalidArgumentError(`It ${reason}.`);
  return parseVersion(text);
}

async function checkUpgrade(version: string, options: StackOptions): Promise<void> {
  const components = await readStack(options);
  const plane = controlPlaneOf(components, options);
  exitOnSignals();
  // A node's request names its cluster, which tells the pools of several clusters apart.
  const clusterOf = ({ machines }: StackComponent): string | undefined =>
    machines.find(({ prepare }) => prepare)?.prepare?.plan.cluster.name;
  const pools = components.filter((one) => one.role === "worker" && clusterOf(one) === clusterOf(plane));
  const all = [plane, ...pools].flatMap((component) =>
    component.machines.map((machine) => ({ ...machine, component })),
  );
  console.error(`Looking at ${all.length} machines.`);
  const asked = await onEach(all, async ({ component, ...machine }): Promise<Asked> => {
    return { component, machine, reply: machine.offline ? undefined : await ask(machine, CHECK_UPGRADE) };
  });
  const problems = upgradeObstacles(asked, version);
  const text =
    problems.length > 0 ? problems.join("\n") : `Nothing was found that would stop an upgrade to ${version}.`;
  console.log(options.json ? JSON.stringify({ version: 1, kubernetesVersion: version, problems }, null, 2) : text);
  process.exitCode = problems.length > 0 ? 1 : 0;
}

export function register(program: Command): void {
  addClusterOption(program.command("check-upgrade"))
    .description("name what would stop an upgrade, without changing anything; exits with 1 if there is something")
    .argument("<version>", "the Kubernetes version to go to", kubernetesVersion)
    .action(checkUpgrade);
}
