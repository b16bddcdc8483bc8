import { managedFiles } from "../../../lib/cluster/node/managed-files";
import { clusterSettings, nodePlan } from "../../../lib/cluster/plan/plan";

export function controlPlaneNode(given = {}, node = {}) {
  const args = { version: "1.37.3", ...given };
  const group = { role: "control-plane", cluster: clusterSettings("prod", args), args };
  return nodePlan(group, "cp1", { host: "192.0.2.11", ...node });
}

export function workerNode(args = {}, node = {}) {
  return nodePlan({ role: "worker", cluster: controlPlaneNode().cluster, args }, "w1", { host: "192.0.2.21", ...node });
}

export const fileOf = (plan, ending) => managedFiles(plan).find(({ path }) => path.endsWith(ending))?.text;
