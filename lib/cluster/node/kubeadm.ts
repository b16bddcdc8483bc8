import { toYaml } from "../../text/serialize";
import { merge } from "../../validation/values";
import type { ControlPlaneSpec } from "../args/resolved";
import { hardeningFlags, hardeningVolumes } from "../hardening/cis";
import { DEFAULTS } from "../plan/defaults";
import {
  apiEndpoint,
  type ComponentPlan,
  encryptsSecrets,
  hostAndPort,
  type NodePlan,
  taintsOf,
  waivedChecks,
} from "../plan/plan";
import { kubeadmTimeouts } from "../plan/timeouts";
import { CONFIG, CRI_SOCKET, file, type ManagedFile, STATE } from "./files";
import { imagesConfiguration } from "./images";

type StaticPod = NonNullable<ControlPlaneSpec["apiServer"]>;
type Flag = NonNullable<StaticPod["extraArgs"]>[number];

const API_VERSION = "kubeadm.k8s.io/v1beta4";
const PATCHES = `${CONFIG}/patches`;
/** Each static pod's name, under the name of the ControlPlane's argument that configures it. */
export const STATIC_PODS = {
  apiServer: "kube-apiserver",
  controllerManager: "kube-controller-manager",
  scheduler: "kube-scheduler",
  etcd: "etcd",
} as const;

/** An API server that is told to stop fails /readyz first, so that proxies and Services move on before it closes. */
export const SHUTDOWN_FLAGS = {
  "shutdown-delay-duration": "5s",
  "shutdown-send-retry-after": "true",
  "shutdown-watch-termination-grace-period": "2s",
};

/** Ours, but for those that the user gives too, and then the user's. */
function withOurFlags(ours: Record<string, string>, given: Flag[] = []): Flag[] {
  const defaults = Object.entries(ours).filter(([name]) => !given.some((flag) => flag.name === name));
  return [...defaults.map(([name, value]) => ({ name, value })), ...given];
}

function apiServerFlags(plan: ComponentPlan): Flag[] {
  const { args } = plan;
  const ours = {
    ...SHUTDOWN_FLAGS,
    ...(encryptsSecrets({ args }) && { "encryption-provider-config": "/etc/kubernetes/pki/encryption.yaml" }),
    ...hardeningFlags(plan, "apiServer"),
  };
  return withOurFlags(ours, keepNodeRestriction(args.apiServer?.extraArgs ?? []));
}

/** A list of admission plugins replaces kubeadm's, and would drop the one that confines kubelets without a word. */
function keepNodeRestriction(flags: Flag[]): Flag[] {
  const mentioned = flags.some(
    ({ name, value }) => name.endsWith("able-admission-plugins") && value.split(",").includes("NodeRestriction"),
  );
  return flags.map((flag) =>
    flag.name === "enable-admission-plugins" && !mentioned
      ? { ...flag, value: ["NodeRestriction", flag.value].filter(Boolean).join(",") }
      : flag,
  );
}

/** kubeadm's configuration names a list only if the user gave it or we add to it. */
function component(plan: ComponentPlan, name: "apiServer" | "controllerManager" | "scheduler"): object {
  const { extraArgs, extraVolumes } = plan.args[name] ?? {};
  const flags = name === "apiServer" ? apiServerFlags(plan) : withOurFlags(hardeningFlags(plan, name), extraArgs);
  const volumes = [
    ...(name === "apiServer" ? hardeningVolumes(plan) : []),
    ...(extraVolumes ?? []).map((volume) => ({ ...volume, readOnly: volume.readOnly ?? DEFAULTS.readOnly })),
  ];
  return { extraArgs: flags.length > 0 ? flags : extraArgs, extraVolumes: volumes.length > 0 ? volumes : extraVolumes };
}

export function clusterConfiguration(plan: ComponentPlan): Record<string, unknown> {
  const { cluster, args } = plan;
  const external = args.externalEndpoint === undefined ? [] : [hostAndPort(args.externalEndpoint).host];
  const virtual = args.virtualIP ? [args.virtualIP.address] : [];
  const ours = {
    ...imagesConfiguration(cluster),
    clusterName: cluster.name,
    controlPlaneEndpoint: apiEndpoint(cluster),
    networking: { podSubnet: cluster.podSubnet, serviceSubnet: cluster.serviceSubnet, dnsDomain: cluster.dnsDomain },
    apiServer: {
      ...component(plan, "apiServer"),
      certSANs: [...new Set([...external, ...virtual, ...(args.certSANs ?? [])])],
    },
    controllerManager: component(plan, "controllerManager"),
    scheduler: component(plan, "scheduler"),
    etcd: { local: { extraArgs: args.etcd?.extraArgs } },
    proxy: { disabled: cluster.kubeProxyMode === "none" },
  };
  return merge(ours, args.clusterConfiguration);
}

export function kubeProxyConfiguration({ cluster, args }: ComponentPlan): Record<string, unknown> | undefined {
  if (cluster.kubeProxyMode === "none") return undefined;
  return {
    ...args.kubeProxyConfig,
    apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
    kind: "KubeProxyConfiguration",
    mode: cluster.kubeProxyMode,
  };
}

/** kubeadm has no extraVolumes for etcd, so they go in as a patch. */
function etcdVolumesPatch({ extraVolumes }: StaticPod = {}): object | undefined {
  if (!extraVolumes?.length) return undefined;
  const volumeMounts = extraVolumes.map(({ name, mountPath, readOnly = DEFAULTS.readOnly }) => ({
    name,
    mountPath,
    readOnly,
  }));
  const volumes = extraVolumes.map(({ name, hostPath, pathType }) => ({
    name,
    hostPath: { path: hostPath, type: pathType },
  }));
  return { spec: { containers: [{ name: "etcd", volumeMounts }], volumes } };
}

function patchFiles({ args }: ComponentPlan): ManagedFile[] {
  const patches = Object.entries(STATIC_PODS).map(
    ([key, target]) => [`${target}1`, args[key as keyof typeof STATIC_PODS]?.patch] as const,
  );
  return [["etcd0", etcdVolumesPatch(args.etcd)] as const, ...patches].flatMap(([name, patch]) =>
    patch ? file("kubeadm", `${PATCHES}/${name}+strategic.yaml`, toYaml(patch), "600") : [],
  );
}

/** An upgrade needs a file only to lengthen kubeadm's limits, or to let it go to a pre-release. */
function upgradeFiles({ role, cluster, args }: ComponentPlan): ManagedFile[] {
  const timeouts = kubeadmTimeouts(args.timeoutFactor);
  const isPreRelease = role === "control-plane" && cluster.version.includes("-");
  if (!timeouts && !isPreRelease) return [];
  const patched = (): object => ({ patches: { directory: PATCHES } });
  const upgrade = {
    apiVersion: API_VERSION,
    kind: "UpgradeConfiguration",
    apply: { ...patched(), ...(isPreRelease && { allowExperimentalUpgrades: true }) },
    node: patched(),
    timeouts,
  };
  return [file("kubeadm", `${CONFIG}/upgrade.yaml`, toYaml(upgrade), "600")];
}

/** Each file ends in the node's own document, to which `prepare` adds the address that it finds. */
export function kubeadmFiles(plan: NodePlan): ManagedFile[] {
  const own = {
    apiVersion: API_VERSION,
    nodeRegistration: {
      name: plan.name,
      criSocket: CRI_SOCKET,
      taints: taintsOf(plan),
      ignorePreflightErrors: waivedChecks(plan),
    },
    patches: { directory: PATCHES },
    timeouts: kubeadmTimeouts(plan.args.timeoutFactor),
  };
  const join = {
    ...own,
    kind: "JoinConfiguration",
    discovery: { file: { kubeConfigPath: `${STATE}/discovery.conf` } },
  };
  const shared = [
    file("kubeadm", `${CONFIG}/join.yaml`, toYaml(join), "600"),
    file("kubeadm", `${PATCHES}/.keep`, ""),
    ...upgradeFiles(plan),
  ];
  if (plan.role === "worker") return shared;
  // kubeadm insists on making a token, which nothing here uses.
  const init = { ...own, kind: "InitConfiguration", bootstrapTokens: [{ ttl: "1s" }] };
  const documents = [clusterConfiguration(plan), kubeProxyConfiguration(plan), init].filter(
    (document) => document !== undefined,
  );
  return [...shared, ...patchFiles(plan), file("kubeadm", `${CONFIG}/kubeadm.yaml`, toYaml(...documents), "600")];
}
