// Turns what machines report to `check-upgrade` into what would stop the upgrade.

import * as semver from "semver";
import { allowsCgroupV1 } from "../cluster/node/kubelet";
import { drainSettings } from "../cluster/plan/plan";
import { whyNotUpgrade } from "../cluster/preview/refusals";
import { MAX_SKEW, minorOf } from "../releases/versions";
import type { Reply } from "./on-machine";
import type { UpgradeReport } from "./programs";
import type { StackComponent, StackMachine } from "./stack";

export interface Asked {
  component: StackComponent;
  machine: StackMachine;
  /** Absent for an offline machine. */
  reply?: Reply<UpgradeReport>;
}

const reportsOf = (asked: Asked[]): UpgradeReport[] =>
  asked.flatMap(({ reply }) => (reply?.kind === "done" ? reply.report : []));

/** A pool with a `version` of its own stays where it is. */
const followsCluster = ({ component, machine }: Asked): boolean =>
  component.role === "control-plane" || machine.prepare?.plan.args.version === undefined;

function refusesCgroupV1({ prepare }: StackMachine, version: string): boolean {
  if (!prepare) return false;
  const { plan } = prepare;
  return !allowsCgroupV1({ ...plan, cluster: { ...plan.cluster, version }, args: { ...plan.args, version } });
}

function machineObstacles(asked: Asked, version: string): string[] {
  const { component, machine, reply } = asked;
  if (!reply) {
    return component.role === "control-plane"
      ? ["It is offline, and a control plane is upgraded only when all its nodes are there."]
      : [];
  }
  if (reply.kind !== "done") return [`It cannot be looked at: ${reply.reason}`];
  const { state, cgroupV1, room } = reply.report;
  if (state !== "member") return ["It is not a member. Run pulumi up first."];
  const full = room.filter(({ freeMiB, neededMiB }) => Number(freeMiB) < Number(neededMiB));
  const isRefused = cgroupV1 && followsCluster(asked) && refusesCgroupV1(machine, version);
  return [
    ...(isRefused
      ? [
          `It uses cgroup v1, which the kubelet of ${version} refuses. Boot it with systemd.unified_cgroup_hierarchy=1, or set kubelet.config.failCgroupV1 to false.`,
        ]
      : []),
    ...full.map(
      ({ folder, freeMiB, neededMiB }) =>
        `The disk of ${folder} has ${freeMiB} MiB free, and the upgrade needs ${neededMiB}.`,
    ),
  ];
}

/** Takes the labels of the metric apiserver_requested_deprecated_apis. */
function removedApiObstacle(labels: string, version: string): string[] {
  const label = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`).exec(labels)?.[1] ?? "";
  const removedIn = semver.coerce(label("removed_release"));
  if (!removedIn || removedIn.minor > minorOf(version)) return [];
  const api = [label("group"), label("version")].filter(Boolean).join("/");
  return [
    `A client has asked for ${label("resource")} in ${api}, which Kubernetes ${label("removed_release")} removes. The audit log names the client.`,
  ];
}

function budgetObstacles({ budget, node }: UpgradeReport, asked: Asked[]): string[] {
  const drained = asked.filter(followsCluster).flatMap(({ machine }) => machine.prepare?.plan ?? []);
  // A cluster's only node is not drained, and a forced drain deletes the pods that it cannot evict.
  if (node.length === 1 || drained.every((plan) => drainSettings(plan).force)) return [];
  return budget
    .filter(({ pods, allowed }) => Number(pods) > 0 && Number(allowed) === 0)
    .map(
      ({ name }) =>
        `The disruption budget ${name} allows no eviction, so a drain would time out. Add a replica, relax it, or set drain.force.`,
    );
}

function clusterObstacles(report: UpgradeReport, asked: Asked[], version: string): string[] {
  const refusal = whyNotUpgrade(report.version as string, version);
  const behind = report.node.filter((node) => minorOf(version) - minorOf(node.version) > MAX_SKEW);
  return [
    ...(refusal ? [`The version ${refusal}.`] : []),
    ...behind.map(
      (node) =>
        `${node.name}: It runs ${node.version}, more than ${MAX_SKEW} minor versions behind ${version}. Upgrade its pool first.`,
    ),
    ...budgetObstacles(report, asked),
  ];
}

export function upgradeObstacles(asked: Asked[], version: string): string[] {
  const reports = reportsOf(asked);
  const ofCluster = reports.find((report) => report.version);
  const removedApis = reports
    .flatMap(({ deprecatedApi }) => deprecatedApi)
    .flatMap((labels) => removedApiObstacle(labels, version));
  return [
    ...(ofCluster
      ? clusterObstacles(ofCluster, asked, version)
      : ["No control-plane node could be asked about the cluster."]),
    ...new Set(removedApis),
    ...asked.flatMap((one) => machineObstacles(one, version).map((text) => `${one.machine.name}: ${text}`)),
  ];
}
