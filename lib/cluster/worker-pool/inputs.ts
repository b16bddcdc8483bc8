// From a WorkerPool's arguments to what its steps need.
import * as pulumi from "@pulumi/pulumi";
import { isPending, isResource } from "../../pulumi/internals/marks";
import { sshEndpoint } from "../../ssh/address";
import { withKnownHosts } from "../../ssh/known-hosts";
import { cleanSsh } from "../../ssh/login";
import type { Target } from "../../ssh/target";
import { mapValues, sortedByKey } from "../../text/order";
import { isMap, UNKNOWN } from "../../validation/values";
import type { Cluster, ClusterMember } from "../args/cluster";
import type { ClusterSpec } from "../args/resolved";
import type { WorkerPoolArgs } from "../args/worker-pool";
import type { NodeComponent } from "../component";
import { componentRefusal, nodeComponent } from "../component";
import type { Signing } from "../keys/keyring";
import { clusterLifetime } from "../lifetime";
import type { Member } from "../membership/membership";
import { DEFAULTS } from "../plan/defaults";
import { sortedNames } from "../plan/lanes";
import type { ClusterSettings, ComponentPlan } from "../plan/plan";
import { CLUSTER_SETTINGS } from "../plan/plan";
import type { ClusterOffer } from "../remembered-defaults";
import { pinnedLogin } from "../steps/roster/host-keys";
import type { RosterStep } from "../steps/roster/resource";
import type { WhenChecked } from "../validate/when-checked";

/** What a pool's steps know of their cluster. */
export interface ClusterOfPool {
  clusterId: pulumi.Output<string>;
  /** A CA with which workers can join. */
  caCertificate: pulumi.Output<string>;
  /** As the control plane's run leaves it. */
  signing: pulumi.Output<Signing>;
  /** The control-plane nodes, with the pool's login for them. */
  members: pulumi.Output<Record<string, Target>>;
  /** The one of them on which the pool's steps work on the cluster. */
  member: pulumi.Output<Member>;
  apiServers: pulumi.Output<string[]>;
  /** The rest is known only of a control plane in the same program. lifetime.ts explains each. */
  controlPlane?: pulumi.Resource;
  controlPlaneClaim?: pulumi.Output<string>;
  /** Ask only inside an `apply`, by when the pools that are declared later have had their say. */
  isProtected(): boolean;
  converged: pulumi.Resource[];
  settled: pulumi.Resource[];
}

/** The fields of a cluster that resolve only when its control plane has run. */
const LATE_FIELDS = ["id", "caCertificate", "keys", "settled", "members"] as const;

/** From a ControlPlane in this program, as against one Output from another stack. */
function isFieldByField(cluster: pulumi.Input<Cluster>): cluster is Cluster {
  return isMap(cluster) && !isPending(cluster) && !isResource(cluster);
}

/** The arguments as they are checked. The check must not wait for the control plane, beside which the pool prepares. */
export function withoutLateFields(args: WorkerPoolArgs): unknown {
  const { cluster } = args;
  if (!isFieldByField(cluster)) return args;
  const late = LATE_FIELDS.filter((key) => pulumi.Output.isInstance(cluster[key]));
  return { ...args, cluster: { ...cluster, ...Object.fromEntries(late.map((key) => [key, UNKNOWN])) } };
}

/** Where it can, it waits for that field alone. */
function clusterField<Key extends keyof Cluster>(
  { cluster }: WorkerPoolArgs,
  whenChecked: WhenChecked,
  key: Key,
): pulumi.Output<ClusterSpec[Key]> {
  const field = isFieldByField(cluster) ? whenChecked(cluster[key]) : whenChecked(cluster).apply((whole) => whole[key]);
  return field as pulumi.Output<ClusterSpec[Key]>;
}

export function offerOfCluster(args: WorkerPoolArgs, whenChecked: WhenChecked): ClusterOffer {
  return {
    version: clusterField(args, whenChecked, "version"),
    defaults: clusterField(args, whenChecked, "defaults"),
    isInSameProgram: clusterLifetime(args.cluster) !== undefined,
  };
}

export function workerPoolComponent(
  resource: pulumi.ComponentResource,
  name: string,
  args: WorkerPoolArgs,
  { whenChecked, isRetained }: { whenChecked: WhenChecked; isRetained: boolean },
): NodeComponent {
  const { nodes, cluster, ...shared } = args;
  const role = "worker";
  const settings = Object.fromEntries(CLUSTER_SETTINGS.map((key) => [key, clusterField(args, whenChecked, key)]));
  const plan = pulumi
    .all([pulumi.output(settings), whenChecked(shared)])
    .apply(([cluster, args]) => ({ role, cluster: cluster as ClusterSettings, args }) as ComponentPlan);
  const previewedArgs = { ...shared, clusterVersion: settings.version };
  const maxUnavailable = args.maxUnavailable ?? DEFAULTS.maxUnavailable;
  const title = `WorkerPool "${name}"`;
  return nodeComponent(
    { resource, name, title, role, args, isRetained, clusterSettings: settings, plan, previewedArgs, maxUnavailable },
    whenChecked,
  );
}

async function memberTargets(
  { args }: ComponentPlan,
  members: Record<string, ClusterMember>,
  { bastionKeyOf }: RosterStep,
): Promise<Record<string, Target>> {
  const own = args.controlPlaneSsh;
  const bastion = (own ?? args.ssh)?.proxy;
  const rememberedKey = bastion && (await bastionKeyOf(bastion));
  return mapValues(sortedByKey(members), ({ host, port, hostKey, bastionKeys }) => {
    const login = { ...(own ?? args.ssh), port: own?.port ?? port, hostKey: hostKey ?? own?.hostKey };
    const target = { host, ssh: withKnownHosts(host, login, args.knownHosts), timeoutFactor: args.timeoutFactor };
    const bastionKey = bastion && (rememberedKey ?? bastionKeys?.[sshEndpoint(bastion.host, bastion.port)]);
    return { ...target, ssh: cleanSsh(pinnedLogin(target.ssh, { bastion: bastionKey })) };
  });
}

export function clusterOfPool(
  component: NodeComponent,
  args: WorkerPoolArgs,
  whenChecked: WhenChecked,
  roster: RosterStep,
): ClusterOfPool {
  const field = <Key extends keyof Cluster>(key: Key): pulumi.Output<ClusterSpec[Key]> =>
    clusterField(args, whenChecked, key);
  const lifetime = clusterLifetime(args.cluster);
  if (lifetime && args.deletionProtection) lifetime.isProtected = true;
  const machines = lifetime?.run.machines ?? field("members");
  const members = pulumi.all([component.plan, machines]).apply((known) => memberTargets(...known, roster));
  const memberName =
    lifetime?.run.member ?? pulumi.all([machines, field("settled")]).apply(([all]) => sortedNames(Object.keys(all))[0]);
  const member = pulumi
    .all([members, memberName, field("id")])
    .apply(async ([members, name, clusterId]): Promise<Member> => {
      if (name !== undefined) return { ...(members[name] as Target), name, clusterId };
      return componentRefusal(component, "cluster.members is empty, so there is no control-plane node to ask.");
    });
  return {
    clusterId: field("id"),
    caCertificate: lifetime?.run.caCertificate ?? field("caCertificate"),
    signing: pulumi
      .all([field("caCertificate"), field("keys")])
      .apply(([caCertificate, keys = ""]) => ({ caCertificate, keys })),
    members,
    member,
    apiServers: machines.apply((all) =>
      Object.values(all)
        .map(({ nodeIP }) => nodeIP)
        .sort(),
    ),
    controlPlane: lifetime?.controlPlane,
    controlPlaneClaim: lifetime?.claim,
    isProtected: () => lifetime?.isProtected === true,
    converged: lifetime?.run.converged ?? [],
    settled: lifetime ? [lifetime.run.settled] : [],
  };
}
