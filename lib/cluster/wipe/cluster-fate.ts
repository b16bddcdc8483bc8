// Whether the deletion of a component ends its cluster.

import { onEach } from "../../ssh/parallel";
import type { Machine } from "../records/roster";
import type { KeptScripts } from "../shell/program";
import { callWipe } from "./call";
import type { WipeCall } from "./program";

/** The subject of the note that says which cluster is being destroyed together with a pool. */
export const clusterGoesWith = (poolClaim: string): string => `the cluster that goes with ${poolClaim}`;

/** That note's text where a component of the cluster has `deletionProtection`. Otherwise it is the cluster's identity. */
export const PROTECTED_CLUSTER = "protected";

export const onlineMachines = (machines: Record<string, Machine>): (Machine & { name: string })[] =>
  Object.entries(machines).flatMap(([name, machine]) => (machine.offline ? [] : [{ ...machine, name }]));

/** True if a control-plane machine says that another component, stack or roster stands for its cluster too. */
export async function clusterLivesOn(
  members: Record<string, Machine>,
  remote: KeptScripts,
  call: Pick<WipeCall, "claim" | "holder">,
): Promise<boolean> {
  const answers = await onEach(onlineMachines(members), (member) =>
    callWipe(member, remote, { ...call, mode: "inspect", name: member.name, retries: 0 }),
  );
  return answers.some((answer) => answer.kind === "done" && answer.livesOn);
}
