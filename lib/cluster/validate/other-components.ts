// What one component cannot see in its own arguments: that another in the same program wants the same thing.
import * as pulumi from "@pulumi/pulumi";
import { nodeSettings } from "../plan/node-settings";
import { type Problem, quoted, UNKNOWN, valueAt } from "../../validation/problems";
import type { NodeSettingsSpec, NodeSpec } from "../args/resolved";
import { entriesOf } from "../../validation/plain-data";

// By stack resource and by cluster, so that a process which runs many programs starts each afresh.
const taken = new WeakMap<object, Map<string, string>>();

/** Takes a key within a scope, and says who had it already. */
function take(scope: object, key: string, taker: string): string | undefined {
  const keys = taken.get(scope) ?? new Map<string, string>();
  taken.set(scope, keys);
  const earlier = keys.get(key);
  if (earlier === undefined) keys.set(key, taker);
  return earlier;
}

function sshAddress(args: unknown, node: unknown): string | undefined {
  if ([args, node].some((level) => valueAt(level, ["ssh"]) === UNKNOWN)) return undefined;
  const { host, ssh } = nodeSettings(args as NodeSettingsSpec, node as NodeSpec);
  const bastion = [valueAt(ssh, ["proxy", "host"]) ?? "", valueAt(ssh, ["proxy", "port"]) ?? 22];
  const parts: unknown[] = [host, ssh?.port ?? 22, ...bastion];
  return parts.includes(UNKNOWN) ? undefined : `machine ${parts.join(" ").toLowerCase()}`;
}

/** For arguments that are otherwise valid. Call it once for each component. */
export function neighbourProblems(component: string, cluster: object, args: unknown): Problem[] {
  const program = pulumi.runtime.getStackResource() ?? cluster;
  const owner = valueAt(args, ["owner"]);
  const problems: Problem[] = [];
  const twin =
    owner === UNKNOWN ? undefined : take(cluster, `owner ${component.split(" ")[0]} ${owner ?? component}`, component);
  if (twin)
    problems.push({
      path: ["owner"],
      message: `is that of ${twin} too, and each would remove the other's nodes: give one another name or owner`,
    });
  for (const [name, node] of entriesOf(valueAt(args, ["nodes"]))) {
    const here = `nodes.${name} of ${component}`;
    const address = sshAddress(args, node);
    const sameMachine = address && take(program, address, here);
    const sameName = take(cluster, `node ${name}`, here);
    if (sameMachine) {
      const host = quoted(String(valueAt(node, ["host"])));
      problems.push({
        path: ["nodes", name, "host"],
        message: `is ${host}, the same machine as ${sameMachine}: list each machine once`,
      });
    }
    if (sameName)
      problems.push({
        path: ["nodes", name],
        message: `has the name of ${sameName}: Node names are unique in a cluster`,
      });
  }
  return problems;
}
