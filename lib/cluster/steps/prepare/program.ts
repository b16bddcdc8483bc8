import { ARCHITECTURES, type Download, downloads } from "../../../releases/artifacts";
import { containerdRoot, hasOwnEvictionLimits, kubeletFolders, kubeletResolver } from "../../plan/followed-settings";
import { flannelImages, imagesConfiguration, proxyImage } from "../../node/images";
import {
  apiEndpoint,
  backupSettings,
  drainSettings,
  kubeletVersion,
  type NodePlan,
  usesLoopback,
  waivedChecks,
} from "../../plan/plan";
import { quote } from "../../../text/shell-quote";
import { resetCommand } from "../../../ssh/address";
import { stepInput, type Variables } from "../../shell/variables";
import { containerdFiles } from "../../node/containerd";
import { toYaml } from "../../../text/serialize";
import { hostFiles, proxyEnvironment, timers, trustedCAs } from "../../node/host";
import { clusterConfiguration, kubeadmFiles } from "../../node/kubeadm";
import { allowsCgroupV1, kubeletFiles, kubeletHealthUrl } from "../../node/kubelet";
import type { ManagedFile } from "../../node/files";
import { proxyFiles, proxyRoot } from "../../endpoint/loopback";
import { type InstalledPlugin, type RenderedRegistries, renderRegistries } from "../../../registry/node-files";
import { NODE_SCRIPTS } from "../../node/scripts";
import { loadScripts } from "../../shell/program";

export interface Ownership {
  owner: string;
  claim: string;
}

function registriesOf(plan: NodePlan, arch: (typeof ARCHITECTURES)[number] = "amd64"): RenderedRegistries {
  const { registries = [], downloadMirror } = plan.args;
  return renderRegistries(registries, { arch, downloadMirror, proxy: proxyEnvironment(plan) });
}

export function managedFiles(plan: NodePlan): ManagedFile[] {
  const registries = registriesOf(plan);
  return [
    ...hostFiles(plan),
    ...containerdFiles(plan, registries),
    ...kubeletFiles(plan, registries),
    ...proxyFiles(plan),
    ...kubeadmFiles(plan),
  ];
}

/** For both architectures: only the machine knows which it has. */
function downloadTable(plan: NodePlan): Record<string, string> {
  const { role, cluster, args } = plan;
  const row = ({ version, kind, url, checksumUrl }: Download): string =>
    `${version} ${kind} ${new URL(url)} ${new URL(checksumUrl)}`;
  const entries = ARCHITECTURES.flatMap((arch) => {
    const wanted = downloads({
      ...args,
      role,
      arch,
      clusterVersion: cluster.version,
      kubeletVersion: kubeletVersion(plan),
    });
    const plugins = registriesOf(plan, arch).plugins.map((plugin) => plugin.download);
    return [...wanted, ...plugins].map((download) => [`${arch}/${download.name}`, row(download)]);
  });
  return Object.fromEntries(entries);
}

function pullSettings(plan: NodePlan): Variables {
  const { plugins, pullAuth } = registriesOf(plan);
  const byHost = (value: (plugin: InstalledPlugin) => string): Record<string, string> =>
    Object.fromEntries(plugins.map((plugin) => [plugin.host, value(plugin)]));
  const exported = (env: Record<string, string>): string =>
    Object.entries(env)
      .map(([name, value]) => `export ${quote(`${name}=${value}`)}`)
      .join("\n");
  return {
    PULL_AUTH: pullAuth,
    PLUGIN_FOR: byHost((plugin) => plugin.executable),
    PLUGIN_DOWNLOAD: byHost((plugin) => plugin.download.name),
    PLUGIN_ENVIRONMENT: byHost((plugin) => exported(plugin.env)),
  };
}

/** The values that stay on the machine, for the later steps and the timers. */
function settings(plan: NodePlan): Variables {
  const { cluster, args } = plan;
  const proxy = proxyEnvironment(plan);
  const drain = drainSettings(plan);
  return {
    // This one stays first: scripts/operator/settings.sh finds the settings by it.
    NODE_NAME: plan.name,
    SETTINGS_FORMAT: 1,
    ROLE: plan.role,
    HOST: plan.node.host,
    KUBELET_VERSION: kubeletVersion(plan),
    KUBELET_HEALTH_URL: kubeletHealthUrl(plan),
    KUBELET_ROOT: kubeletFolders(plan).root,
    KUBELET_PKI: kubeletFolders(plan).pki,
    KUBELET_RESOLVER: kubeletResolver(plan),
    API_ENDPOINT: apiEndpoint(cluster),
    API_PORT: cluster.apiPort,
    PROXY_IMAGE: usesLoopback(cluster) ? proxyImage(cluster.imageRepository) : "",
    PROXY_ROOT: proxyRoot(proxyImage(cluster.imageRepository)),
    PROXY_URL: proxy.HTTPS_PROXY,
    PROXY_EXCEPTIONS: proxy.NO_PROXY,
    RESET_COMMAND: resetCommand(plan.node),
    IGNORED: waivedChecks(plan),
    TIMERS: timers(plan).map(({ name }) => `${name}.timer`),
    ENCRYPT_SECRETS: args.encryptSecrets ?? true,
    DRAIN_TIMEOUT: drain.timeoutSeconds,
    DRAIN_FORCE: drain.force,
    MIN_READY_SECONDS: args.minReadySeconds ?? 0,
    MAINTENANCE_REVISION: args.maintenance?.revision,
    MAINTENANCE_REBOOT: args.maintenance?.reboot ?? false,
    PROVIDER_ID: plan.node.providerID,
    KEPT_BACKUPS: backupSettings(plan)?.keep,
    ...pullSettings(plan),
  };
}

export function prepareInput(plan: NodePlan, { owner, claim }: Ownership): string {
  const { role, cluster, args, node } = plan;
  const kept = settings(plan);
  const loopback = usesLoopback(cluster);
  const variables = {
    ...kept,
    SETTINGS: Object.keys(kept),
    OWNER: owner,
    CLAIM: claim,
    TIMEOUT_FACTOR: args.timeoutFactor ?? 1,
    ADOPT: args.adopt ?? false,
    BACKUP_SCHEDULE: backupSettings(plan)?.schedule,
    WANTED_IP: node.nodeIP,
    NODE_SUBNET: args.nodeSubnet,
    POD_SUBNET: cluster.podSubnet,
    SERVICE_SUBNET: cluster.serviceSubnet,
    PORTS: [
      10250,
      ...(loopback ? [cluster.apiPort] : []),
      ...(role === "worker" ? [] : [6443, 2379, 2380, 10257, 10259]),
    ],
    CONTAINERD_ROOT: containerdRoot(plan),
    OWN_EVICTION_LIMITS: hasOwnEvictionLimits(plan),
    POD_NETWORK_NAME: cluster.podNetwork,
    CGROUP_V1_ALLOWED: allowsCgroupV1(plan),
    TRUSTED_CAS: trustedCAs(plan),
    DOWNLOADS: downloadTable(plan),
    IMAGES_CONFIG: toYaml(role === "worker" ? imagesConfiguration(cluster) : clusterConfiguration(plan)),
    KUBE_PROXY_MODE: cluster.kubeProxyMode,
    EXTRA_IMAGES: [
      ...(cluster.podNetwork === "flannel" ? Object.values(flannelImages(cluster.imageRepository)) : []),
      ...(loopback ? [proxyImage(cluster.imageRepository)] : []),
    ],
    FILES: Object.fromEntries(
      managedFiles(plan).map(({ group, mode, path, text }) => [`${group} ${mode} ${path}`, text]),
    ),
  };
  return stepInput(variables, loadScripts(...NODE_SCRIPTS[role]), "step_prepare");
}
