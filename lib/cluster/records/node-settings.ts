// The values that `prepare` leaves on a node, for the later steps, the timers and the companion command.
// This is a stored format: a newer command reads an older node's settings, so no name here may change.
import type { InstalledPlugin } from "../../registry/node-files";
import { resetCommand } from "../../ssh/address";
import { quote } from "../../text/shell-quote";
import { ageRecipient } from "../backups/age-key";
import { backupSettings, bucketFolder, bucketSettings, rcloneSettings } from "../backups/settings";
import { endpointKindOf } from "../endpoint/catalog";
import { LOOPBACK_ENDPOINT, loopbackImage, loopbackRoot } from "../endpoint/loopback";
import { httpProxyEnvironment } from "../node/host";
import { kubeletHealthUrl } from "../node/kubelet";
import { registriesOf } from "../node/managed-files";
import { timersOf, timerUnit } from "../node/timers";
import { DEFAULTS } from "../plan/defaults";
import { kubeletFolders, kubeletResolver } from "../plan/followed-settings";
import type { NodePlan } from "../plan/plan";
import {
  apiEndpoint,
  drainSettings,
  encryptsSecrets,
  kubeletVersion,
  minReadySeconds,
  ownImageSource,
  waivedChecks,
} from "../plan/plan";
import type { Variables } from "../shell/program";

function perPlugin(value: (plugin: InstalledPlugin) => string): (plan: NodePlan) => Record<string, string> {
  return (plan) => Object.fromEntries(registriesOf(plan).plugins.map((plugin) => [plugin.host, value(plugin)]));
}

function exportLines({ env }: InstalledPlugin): string {
  return Object.entries(env)
    .map(([name, value]) => `export ${quote(`${name}=${value}`)}`)
    .join("\n");
}

/** They are stored after NODE_NAME, by which node-settings.sh finds their beginning. */
export const NODE_SETTINGS: Variables<NodePlan> = {
  SETTINGS_FORMAT: () => 1,
  ROLE: ({ role }) => role,
  HOST: ({ node }) => node.host,
  KUBELET_VERSION: kubeletVersion,
  KUBELET_HEALTH_URL: kubeletHealthUrl,
  KUBELET_ROOT: (plan) => kubeletFolders(plan).root,
  KUBELET_PKI: (plan) => kubeletFolders(plan).pki,
  KUBELET_RESOLVER: kubeletResolver,
  API_ENDPOINT: ({ cluster }) => apiEndpoint(cluster),
  API_PORT: ({ cluster }) => cluster.apiPort,
  // The loopback proxy. Its image is empty where the cluster has another kind of endpoint.
  PROXY_IMAGE: (plan) =>
    endpointKindOf(plan.cluster) === LOOPBACK_ENDPOINT ? loopbackImage(ownImageSource(plan)) : "",
  PROXY_ROOT: (plan) => loopbackRoot(ownImageSource(plan)),
  // The user's HTTP proxy.
  PROXY_URL: (plan) => httpProxyEnvironment(plan).HTTPS_PROXY,
  PROXY_EXCEPTIONS: (plan) => httpProxyEnvironment(plan).NO_PROXY,
  RESET_COMMAND: ({ node }) => resetCommand(node),
  IGNORED: waivedChecks,
  TIMERS: (plan) => timersOf(plan).map((timer) => timerUnit(timer, "timer")),
  ENCRYPT_SECRETS: encryptsSecrets,
  DRAIN_TIMEOUT: (plan) => drainSettings(plan).timeoutSeconds,
  DRAIN_FORCE: (plan) => drainSettings(plan).force,
  MIN_READY_SECONDS: minReadySeconds,
  MAINTENANCE_REVISION: ({ args }) => args.maintenance?.revision,
  MAINTENANCE_REBOOT: ({ args }) => args.maintenance?.reboot ?? DEFAULTS.reboot,
  VIRTUAL_IP: ({ args }) => args.virtualIP?.address,
  VIRTUAL_IP_PORT: ({ args }) => args.virtualIP?.port ?? DEFAULTS.virtualIPPort,
  TUNNEL_MTU: ({ cluster }) => cluster.flannel?.mtu,
  PROVIDER_ID: ({ node }) => node.providerID,
  KEPT_BACKUPS: (plan) => backupSettings(plan)?.keep,
  BUCKET: bucketFolder,
  BUCKET_SETTINGS: rcloneSettings,
  KEPT_IN_BUCKET: (plan) => bucketSettings(plan)?.keep,
  AGE_RECIPIENT: ({ args }) => args.etcdBackup?.ageKey && ageRecipient(args.etcdBackup.ageKey),
  HARDENING: ({ cluster }) => cluster.hardening,
  PULL_AUTH: (plan) => registriesOf(plan).pullAuth,
  PLUGIN_FOR: perPlugin(({ executable }) => executable),
  PLUGIN_DOWNLOAD: perPlugin(({ download }) => download.name),
  PLUGIN_ENVIRONMENT: perPlugin(exportLines),
};

/** The settings that `prepare` works out on the machine. */
export const DISCOVERED_SETTINGS = ["ARCH", "NODE_IP", "PAUSE_IMAGE", "IMAGES"];
