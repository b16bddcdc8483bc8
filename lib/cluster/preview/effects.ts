// What a run does to a member when its settings go from one plan to another. The machine decides by comparing rendered
// files, so this compares the same files. An edit that renders the same, such as spelling out a default, has no effect.

import { isDeepStrictEqual } from "node:util";
import { defaultComponentVersions } from "../../releases/artifacts";
import { parseVersion } from "../../releases/versions";
import { toYaml } from "../../text/serialize";
import { valueAt } from "../../validation/values";
import { kubeadmAddOnDigests } from "../add-ons/add-ons";
import { dnsSettings } from "../add-ons/dns";
import { OPTIONAL_ADD_ONS, optionalObjects } from "../add-ons/optional";
import type { FileGroup, ManagedFile } from "../node/files";
import { clusterConfiguration } from "../node/kubeadm";
import { kubeletConfiguration } from "../node/kubelet";
import { managedFiles } from "../node/managed-files";
import { DEFAULTS } from "../plan/defaults";
import { isDualStack, withoutIPv6 } from "../plan/families";
import type { NodePlan } from "../plan/plan";
import { apiEndpoint, encryptsSecrets, kubeletVersion, taintsOf } from "../plan/plan";
import { podNetworkOf } from "../pod-network/catalog";
import { flannelSettings } from "../pod-network/flannel";
import type { Effect, POD_EFFECTS } from "./costs";
import { costsOf } from "./costs";

type PodArgument = (typeof POD_EFFECTS)[number];
/** For each effect, all that it depends on. */
type Inputs = Partial<Record<Effect, unknown>>;

const TRUST_STORES = [
  "/etc/ssl/certs",
  "/etc/ca-certificates",
  "/etc/pki",
  "/usr/share/ca-certificates",
  "/usr/local/share/ca-certificates",
];

/** The folders that kubeadm mounts in each pod. */
const KUBEADM_MOUNTS: Record<PodArgument, string[]> = {
  apiServer: ["/etc/kubernetes/pki", ...TRUST_STORES],
  controllerManager: ["/etc/kubernetes/pki", ...TRUST_STORES],
  scheduler: [],
  etcd: ["/etc/kubernetes/pki/etcd"],
};

function mountedFiles({ args, node }: NodePlan, pod: PodArgument): unknown {
  const mounts = [...KUBEADM_MOUNTS[pod], ...(args[pod]?.extraVolumes ?? []).map(({ hostPath }) => hostPath)];
  const isMounted = (path: string): boolean =>
    mounts.some((mount) => `${path}/`.startsWith(`${mount.replace(/\/$/, "")}/`));
  return Object.fromEntries(Object.entries(node.files ?? {}).filter(([path]) => isMounted(path)));
}

function controlPlaneInputs(plan: NodePlan): Inputs {
  const { cluster, args } = plan;
  const configuration = clusterConfiguration(plan);
  const podInputs = (pod: PodArgument): string => {
    const { certSANs, ...settings } = configuration[pod] as Record<string, unknown>;
    const { patch, extraVolumes } = args[pod] ?? {};
    return toYaml({
      settings,
      patch,
      extraVolumes,
      files: mountedFiles(plan, pod),
      repository: cluster.imageRepository,
    });
  };
  const digests = kubeadmAddOnDigests(plan);
  // The daemons follow a move later, which has effects of its own.
  const unmoved = { ...withoutIPv6(cluster), apiHost: "", apiPort: 0 };
  return {
    etcd: podInputs("etcd"),
    // An API server is stopped before its etcd is.
    apiServer: [podInputs("apiServer"), podInputs("etcd"), cluster.version, cluster.serviceSubnet],
    controllerManager: [podInputs("controllerManager"), cluster.version, cluster.podSubnet],
    scheduler: [podInputs("scheduler"), cluster.version],
    certificate: [valueAt(configuration, ["apiServer", "certSANs"]), cluster.apiHost],
    daemonsEndpoint: apiEndpoint(cluster),
    podsIPv6: isDualStack(cluster),
    kubeProxy: digests["kube-proxy"],
    dns: [digests.coredns, dnsSettings(plan)],
    podNetwork: podNetworkOf(cluster)?.objects({ ...unmoved, flannel: undefined }),
    flannel: flannelSettings(unmoved),
    ...Object.fromEntries(
      OPTIONAL_ADD_ONS.map((addOn) => [addOn.argument, optionalObjects(addOn, { ...plan, cluster: unmoved })]),
    ),
  };
}

function inputsOf(plan: NodePlan): Inputs {
  const files = managedFiles(plan);
  const group = (name: FileGroup): ManagedFile[] => files.filter((file) => file.group === name);
  const version = kubeletVersion(plan);
  const runtime = (["containerd", "runc"] as const).map((name) =>
    parseVersion(plan.args.componentVersions?.[name] ?? defaultComponentVersions(version, plan.args.defaults)[name]),
  );
  const { cpuManagerPolicy, memoryManagerPolicy, reservedSystemCPUs } = kubeletConfiguration(plan);
  return {
    upgrade: version,
    drain: [version, runtime, cpuManagerPolicy, memoryManagerPolicy, reservedSystemCPUs, isDualStack(plan.cluster)],
    commands: group("commands"),
    // The repository is in the name of the pause image, which the machine adds to containerd's settings.
    containerd: [group("containerd"), runtime, plan.cluster.imageRepository],
    // A member's kubelet asks its own API server.
    kubelet: [
      group("kubelet"),
      version,
      isDualStack(plan.cluster),
      plan.role === "worker" && apiEndpoint(plan.cluster),
    ],
    endpoint: apiEndpoint(plan.cluster),
    ipv6: isDualStack(plan.cluster),
    loopback: group("proxy"),
    virtualIP: plan.args.virtualIP && [group("virtual-ip"), plan.args.virtualIP.port ?? DEFAULTS.virtualIPPort],
    nodeObject: [plan.node.labels ?? {}, plan.node.annotations ?? {}, taintsOf(plan)],
    ...(plan.role === "control-plane" && controlPlaneInputs(plan)),
  };
}

/** These act once for each new text, and render no file. */
function keyEffects(last: NodePlan, next: NodePlan): Effect[] {
  const isNew = ([name, text]: [string, string | undefined]): boolean =>
    text !== undefined && text.trim() !== (valueAt(last.args.rotate, [name]) as string | undefined)?.trim();
  const paths = Object.entries(next.args.rotate ?? {}).flatMap((entry) => (isNew(entry) ? `rotate.${entry[0]}` : []));
  if (encryptsSecrets(next) && !encryptsSecrets(last)) paths.push("encryptSecrets");
  return paths.flatMap(costsOf).flatMap(({ effects = [] }) => effects);
}

export function effectsOf(last: NodePlan, next: NodePlan): Effect[] {
  const [before, after] = [inputsOf(last), inputsOf(next)];
  const effects = new Set(
    (Object.keys(after) as Effect[]).filter((key) => !isDeepStrictEqual(before[key], after[key])),
  );
  if (effects.has("endpoint")) effects.delete("loopback");
  if (!next.args.preKubeadmCommands?.length) effects.delete("commands");
  const revision = next.args.maintenance?.revision;
  if (revision !== undefined && revision !== last.args.maintenance?.revision) effects.add("maintenance").add("drain");
  return [...new Set([...effects, ...keyEffects(last, next)])];
}
