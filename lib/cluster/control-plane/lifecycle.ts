import * as pulumi from "@pulumi/pulumi";
import type { WhenChecked } from "../validate/when-checked";
import type { Lifetime } from "../lifetime";
import { type Member, NodeGroup } from "../component";
import { REMOTE_STEP_INPUTS, type Target } from "../commands/remote";
import { printedBy } from "../../pulumi/skipped-resources";
import type { ClusterMember, ClusterOutputs } from "../args/cluster";
import type { ControlPlaneArgs } from "../args/control-plane";
import type { NodeStatus } from "../args/node";
import { cleanSsh } from "../../ssh/login";
import { type Facts, type FactsByName, initTarget, memberTarget } from "../steps/prepare/facts";
import { CLUSTER_SETTINGS, type ClusterSettings, clusterSettings, type GroupPlan } from "../plan/plan";
import type { ControlPlaneSpec } from "../args/resolved";
import { CLUSTER_SCHEMA_VERSION } from "../validate/worker-pool";
import { versionWarning } from "../../releases/versions";
import { kubeconfig } from "./kubeconfig";
import { controlPlaneJoinInput, convergeInput, type Identity, initInput, parseIdentity } from "../node/installed-program";
import { networkInput, parseCredentials, parseExpiry } from "../steps/settle/program";

type Targets = pulumi.Output<Record<string, Target>>;

const NO_MEMBER =
  "none of the listed machines holds the cluster, and a second one is never made in its place. List at least one of its members: new machines join under new names, and the old ones can go in the same run or the next. If all are lost, bring the cluster back with: npx pulumi-kubeadm restore FILE. To start afresh, destroy the stack first.";

interface Graph {
  lifetime: Lifetime;
  cluster: ClusterOutputs;
  nodes: pulumi.Output<Record<string, NodeStatus>>;
  kubeconfig: pulumi.Output<string>;
  pauseImage: pulumi.Output<string>;
  certificatesExpireAt: pulumi.Output<string>;
}

/** prepare, init, admit, converge, join and network, settle. Members converge first, so that newcomers join what is wanted. */
export function controlPlaneGraph(
  parent: pulumi.ComponentResource,
  name: string,
  args: ControlPlaneArgs,
  whenChecked: WhenChecked,
): Graph {
  const { nodes, ...shared } = args;
  const settings = settingsOf(parent, name, args, whenChecked);
  const plan = pulumi
    .all([settings, whenChecked(shared)])
    .apply(([cluster, args]) => ({ role: "control-plane", cluster, args }) as GroupPlan);
  // Cached facts go stale, so every node looks again whenever the list changes.
  const peers = whenChecked(
    Object.entries(nodes).map(([node, { host, id, offline }]) => [node, host, id, offline]),
  ).apply((list) => list.map(String).sort());
  const group = new NodeGroup(
    {
      parent,
      name,
      role: "control-plane",
      component: `ControlPlane "${name}"`,
      args,
      whenChecked,
      group: plan,
      shown: shared,
      maxUnavailable: 1,
    },
    peers,
  );
  const targets: Targets = pulumi.output(Object.fromEntries(group.nodes.map((node) => [node.name, node.target])));

  const guard = group.guard();
  const init = initStep(group, targets, guard);
  const identity = pulumi.unsecret(printedBy(init)).apply(parseIdentity);
  const member = memberOf(group, targets, identity);
  const { admission, done: admitted } = group.admit(member, [guard]);
  const apiServers = group.facts.apply((facts) => Object.values(facts).map((node) => node.nodeIP));
  const converged = group.inLanes({ lanes: 1, after: [admitted], first: admission.unavailable }, (node, before) => {
    const stdin = pulumi
      .all([node.facts, apiServers])
      .apply(([facts, apiServers]) =>
        convergeInput(node.name, facts, { listed: Object.keys(nodes).length, apiServers }),
      );
    return group.converge(node, stdin, before);
  });
  const joined = group.inLanes({ lanes: 1, after: converged }, (node, before) => {
    const stdin = pulumi
      .all([node.facts, apiServers, admission.pki])
      .apply((inputs) => controlPlaneJoinInput(node.name, ...inputs));
    return group.step([node.name, "join"], { target: node.target, stdin }, { dependsOn: before });
  });
  const wired = group.step(
    ["network"],
    { target: member, stdin: group.membership(member).apply(networkInput) },
    { dependsOn: converged, ignoreChanges: REMOTE_STEP_INPUTS },
  );
  const { done: settled, printed: stdout, settlement } = group.settle(member, admission, [...joined, wired]);

  const machines = pulumi.unsecret(pulumi.all([targets, group.facts]).apply((known) => membersOf(...known)));
  const members = pulumi.all([machines, settlement]).apply(([joined]) => joined);
  const cluster = {
    ...Object.fromEntries(CLUSTER_SETTINGS.map((field) => [field, settings[field]])),
    schemaVersion: pulumi.output(CLUSTER_SCHEMA_VERSION),
    id: identity.cluster,
    caCertificate: identity.caCertificate,
    settled: pulumi.all([settings.version, settlement]).apply(([version]) => version),
    members,
  } as ClusterOutputs;
  return {
    lifetime: {
      init,
      claim: pulumi.unsecret(group.ownership.claim),
      run: { machines, member: pulumi.unsecret(member.name), converged, settled },
    },
    cluster,
    nodes: settlement.nodes,
    kubeconfig: pulumi
      .all([plan, members, identity.caCertificate, stdout])
      .apply(([plan, members, ca, stdout]) =>
        kubeconfig(plan, (Object.values(members)[0] as ClusterMember).host, ca, parseCredentials(stdout)),
      ),
    pauseImage: pulumi.unsecret(
      pulumi.all([group.facts, settlement]).apply(([facts]) => (Object.values(facts)[0] as Facts).pauseImage),
    ),
    certificatesExpireAt: pulumi.unsecret(stdout.apply(parseExpiry)),
  };
}

/** From these arguments alone, so that pools can prepare while the rest is still unknown. */
function settingsOf(
  parent: pulumi.Resource,
  name: string,
  args: ControlPlaneArgs,
  whenChecked: WhenChecked,
): pulumi.Output<ClusterSettings> {
  const { version, clusterName, controlPlaneEndpoint, podSubnet, serviceSubnet, dnsDomain } = args;
  const { imageRepository, podNetwork, kubeProxyMode, signKubeletCertificates, externalCloudProvider } = args;
  const fixed = { clusterName, controlPlaneEndpoint, podSubnet, serviceSubnet, dnsDomain, podNetwork };
  return pulumi
    .unsecret(
      whenChecked({
        ...fixed,
        version,
        imageRepository,
        kubeProxyMode,
        signKubeletCertificates,
        externalCloudProvider,
      }),
    )
    .apply((given) => {
      const warning = versionWarning(given.version);
      if (warning) pulumi.log.warn(warning, parent);
      return clusterSettings(name, given as ControlPlaneSpec);
    });
}

/** Runs once in a cluster's life: every later change to its inputs is ignored. */
function initStep(
  group: NodeGroup,
  targets: Targets,
  guard: pulumi.Resource,
): pulumi.Resource & { stdout: pulumi.Output<string> } {
  const chosen = pulumi.all([group.facts, targets]).apply(([facts, targets]) => {
    const name = initTarget(facts);
    return { target: targets[name] as Target, stdin: initInput(name, facts[name] as Facts, group.offline) };
  });
  return group.step(
    ["init"],
    { target: chosen.target, stdin: chosen.stdin },
    { dependsOn: guard, ignoreChanges: REMOTE_STEP_INPUTS },
  );
}

function memberOf(group: NodeGroup, targets: Targets, identity: pulumi.Output<Identity>): pulumi.Output<Member> {
  return pulumi.all([group.facts, targets, identity]).apply(async ([facts, targets, identity]): Promise<Member> => {
    const name = memberTarget(facts, identity);
    if (name === undefined) return group.refusal(NO_MEMBER);
    return { ...(targets[name] as Target), name, clusterId: identity.cluster };
  });
}

function membersOf(targets: Record<string, Target>, facts: FactsByName): Record<string, ClusterMember> {
  const entries = Object.entries(targets).map(([name, { host, ssh }]) => {
    const { port = 22, hostKey } = cleanSsh(ssh);
    return [name, { host, port, ...(hostKey && { hostKey }), nodeIP: facts[name]?.nodeIP }];
  });
  return Object.fromEntries(entries);
}
