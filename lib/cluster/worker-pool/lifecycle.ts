import * as pulumi from "@pulumi/pulumi";
import { afterCheck } from "../validate/when-checked";
import { clusterLifetime } from "../lifetime";
import { noticeStep, retireStep } from "../commands/from-state";
import { type Member, NodeGroup } from "../component";
import type { Target } from "../commands/remote";
import { joinStep } from "../commands/from-package";
import type { Cluster, ClusterMember } from "../args/cluster";
import type { WorkerPoolArgs } from "../args/worker-pool";
import { cleanSsh } from "../../ssh/login";
import { DEFAULTS } from "../plan/defaults";
import { byName, laneCount } from "../plan/lanes";
import { CLUSTER_SETTINGS, drainSettings, type GroupPlan } from "../plan/plan";
import { isMap, UNKNOWN } from "../../validation/problems";
import type { ClusterSpec } from "../args/resolved";
import { workerPoolProblems } from "../validate/worker-pool";
import type { JoinRequest } from "../records/prepare-request";
import type { ListedNode } from "../membership/membership";
import { convergeInput } from "../node/installed-program";
import type { Settlement } from "../steps/settle/program";

/** The fields of a cluster that resolve only when its control plane has run. */
const LATE = ["id", "caCertificate", "settled", "members"] as const;

/** prepare, admit, join, converge, settle. Workers never converge beside the control plane. */
export function workerPoolGraph(
  parent: pulumi.ComponentResource,
  name: string,
  args: WorkerPoolArgs,
): pulumi.Output<Settlement> {
  const { nodes, cluster, ...shared } = args;
  const early = { ...args, cluster: withoutLateFields(cluster) };
  const whenChecked = afterCheck({
    resource: parent,
    kind: "WorkerPool",
    name,
    args: early,
    cluster: () => cluster,
    problems: workerPoolProblems,
  });
  const field = <Key extends keyof Cluster>(key: Key): pulumi.Output<ClusterSpec[Key]> =>
    (isFieldByField(cluster)
      ? whenChecked(cluster[key])
      : whenChecked(cluster).apply((whole) => whole[key])) as pulumi.Output<ClusterSpec[Key]>;
  const settings = Object.fromEntries(CLUSTER_SETTINGS.map((key) => [key, field(key)]));
  const plan = pulumi.output({
    role: "worker",
    cluster: settings,
    args: whenChecked(shared),
  }) as unknown as pulumi.Output<GroupPlan>;
  const maxUnavailable = args.maxUnavailable ?? DEFAULTS.maxUnavailable;
  const shown = { ...shared, clusterVersion: settings.version };
  const group = new NodeGroup({
    parent,
    name,
    role: "worker",
    component: `WorkerPool "${name}"`,
    args,
    whenChecked,
    group: plan,
    shown,
    maxUnavailable,
  });

  const lifetime = clusterLifetime(cluster);
  const run = lifetime?.run;
  const machines = run?.machines ?? field("members");
  const members = pulumi.all([plan, machines]).apply((known) => memberTargets(...known));
  const chosen = run?.member ?? pulumi.all([machines, field("settled")]).apply(([all]) => byName(Object.keys(all))[0]);
  const member = pulumi
    .all([members, chosen, field("id")])
    .apply(async ([members, name, clusterId]): Promise<Member> => {
      if (name === undefined)
        return group.refusal("cluster.members is empty, so there is no control-plane node to ask.");
      return { ...(members[name] as Target), name, clusterId };
    });
  // Made before anything joins, so that a pool whose first run failed is still taken out of the cluster.
  const retire = retireStep(
    group.childName("retire"),
    {
      claim: group.ownership.claim,
      owner: group.ownership.owner,
      members,
      deletedWith: lifetime?.claim,
      drain: plan.apply(drainSettings),
      nodeCount: Object.keys(nodes).length,
    },
    { parent, dependsOn: [group.roster.resource, ...(run?.converged ?? [])], deletedWith: lifetime?.controlPlane },
  );
  const notice =
    lifetime?.controlPlane &&
    noticeStep(
      group.childName("notice"),
      {
        claim: group.ownership.claim,
        controlPlane: pulumi.output({ claim: lifetime.claim, clusterId: field("id"), members }),
      },
      { parent, dependsOn: retire },
    );
  const guard = group.guard(notice ? [retire, notice] : [retire]);
  const { admission, done: admitted } = group.admit(member, [guard, ...(run?.converged ?? [])], lifetime?.claim);
  const joining = pulumi
    .all([group.membership(member), machines, field("caCertificate")])
    .apply(([{ nodes }, machines, caCertificate]) => joinRequest(nodes, Object.values(machines), caCertificate));
  const joined = joinStep(group.childName("join"), joining, { parent, dependsOn: admitted });
  const inPlace = run ? [joined, run.settled] : [joined];
  const lanes = laneCount(maxUnavailable, group.offline.length);
  const converged = group.inLanes({ lanes, after: inPlace, first: admission.unavailable }, (node, before) => {
    const stdin = node.facts.apply((facts) => convergeInput(node.name, facts));
    return group.converge(node, stdin, before);
  });
  return group.settle(member, admission, [...inPlace, ...converged]).settlement;
}

function joinRequest(nodes: ListedNode[], members: ClusterMember[], caCertificate: string): JoinRequest {
  const machines = nodes.map(({ plan: { name, node, args }, facts: { nonce, stamp } }) => {
    return { name, host: node.host, ssh: cleanSsh(node.ssh), timeoutFactor: args.timeoutFactor, nonce, stamp };
  });
  return { step: "join", machines, apiServers: members.map(({ nodeIP }) => nodeIP).sort(), caCertificate };
}

/** From a ControlPlane in this program, as against one Output from another stack. */
function isFieldByField(cluster: pulumi.Input<Cluster>): cluster is Cluster {
  return (
    isMap(cluster) &&
    !pulumi.Output.isInstance(cluster) &&
    !(cluster instanceof Promise) &&
    !pulumi.Resource.isInstance(cluster)
  );
}

function withoutLateFields(cluster: pulumi.Input<Cluster>): unknown {
  if (!isFieldByField(cluster)) return cluster;
  return {
    ...cluster,
    ...Object.fromEntries(LATE.filter((key) => pulumi.Output.isInstance(cluster[key])).map((key) => [key, UNKNOWN])),
  };
}

function memberTargets({ args }: GroupPlan, members: Record<string, ClusterMember>): Record<string, Target> {
  const entries = Object.entries(members).map(([name, { host, port, hostKey }]) => {
    const own = args.controlPlaneSsh;
    return [
      name,
      {
        host,
        ssh: cleanSsh({ ...(own ?? args.ssh), port: own?.port ?? port, hostKey: hostKey ?? own?.hostKey }),
        timeoutFactor: args.timeoutFactor,
      },
    ];
  });
  return Object.fromEntries(entries);
}
