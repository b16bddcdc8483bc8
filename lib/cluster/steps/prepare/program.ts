import type { Download } from "../../../releases/artifacts";
import { ARCHITECTURES, downloads } from "../../../releases/artifacts";
import { timeoutFactorOf } from "../../../ssh/target";
import { mapValues } from "../../../text/order";
import { toYaml } from "../../../text/serialize";
import { backupSettings } from "../../backups/settings";
import { endpointKindOf } from "../../endpoint/catalog";
import { trustedCAs } from "../../node/host";
import { imagesConfiguration } from "../../node/images";
import { clusterConfiguration } from "../../node/kubeadm";
import { allowsCgroupV1 } from "../../node/kubelet";
import { managedFiles, registriesOf } from "../../node/managed-files";
import { nodeScripts } from "../../node/scripts";
import { DEFAULTS } from "../../plan/defaults";
import { ipv4Of, ipv6Of } from "../../plan/families";
import { containerdRoot, hasOwnEvictionLimits } from "../../plan/followed-settings";
import type { NodePlan, Role } from "../../plan/plan";
import { API_SERVER_PORT, kubeletVersion, ownImageSource } from "../../plan/plan";
import { podNetworkOf } from "../../pod-network/catalog";
import { DISCOVERED_SETTINGS, NODE_SETTINGS } from "../../records/node-settings";
import type { PrepareRequest } from "../../records/prepare-request";
import type { ShellProgram, Variables } from "../../shell/program";
import { inputWithText } from "../../shell/program";
import { programText } from "../../shell/scripts";
import { FACTS } from "./facts";

/** For both architectures: only the machine knows which it has. downloads.sh reads the rows. */
function downloadTable(plan: NodePlan): Record<string, string> {
  const { role, cluster, args } = plan;
  const row = ({ version, kind, url, checksumUrl }: Download): string =>
    `${version} ${kind} ${new URL(url)} ${new URL(checksumUrl)}`;
  const entries = ARCHITECTURES.flatMap((arch) => {
    const versions = { clusterVersion: cluster.version, kubeletVersion: kubeletVersion(plan) };
    const wanted = downloads({ ...args, role, arch, ...versions });
    const plugins = registriesOf(plan, arch).plugins.map((plugin) => plugin.download);
    return [...wanted, ...plugins].map((download) => [`${arch}/${download.name}`, row(download)]);
  });
  return Object.fromEntries(entries);
}

const KUBELET_PORT = 10250;
const CONTROL_PLANE_PORTS = [API_SERVER_PORT, 2379, 2380, 10257, 10259];

const PLAN_VARIABLES: Variables<NodePlan> = {
  ...NODE_SETTINGS,
  SETTINGS: () => ["NODE_NAME", ...Object.keys(NODE_SETTINGS), ...DISCOVERED_SETTINGS],
  TIMEOUT_FACTOR: ({ args }) => timeoutFactorOf(args),
  ADOPT: ({ args }) => args.adopt ?? DEFAULTS.adopt,
  BACKUP_SCHEDULE: (plan) => backupSettings(plan)?.schedule,
  PROOF_SCHEDULE: (plan) => backupSettings(plan)?.proofSchedule,
  WANTED_IP: ({ node }) => ipv4Of(node.nodeIP),
  WANTED_IPV6: ({ node }) => ipv6Of(node.nodeIP),
  NODE_SUBNET: ({ args }) => ipv4Of(args.nodeSubnet),
  NODE_SUBNET_IPV6: ({ args }) => ipv6Of(args.nodeSubnet),
  POD_SUBNET: ({ cluster }) => cluster.podSubnet,
  SERVICE_SUBNET: ({ cluster }) => cluster.serviceSubnet,
  PORTS: ({ role, cluster }) => [
    KUBELET_PORT,
    ...endpointKindOf(cluster).ports,
    ...(role === "worker" ? [] : CONTROL_PLANE_PORTS),
  ],
  CONTAINERD_ROOT: containerdRoot,
  OWN_EVICTION_LIMITS: hasOwnEvictionLimits,
  FLANNEL_BACKEND: ({ cluster }) =>
    cluster.podNetwork === "flannel" ? (cluster.flannel?.backend ?? DEFAULTS.flannelBackend) : undefined,
  CGROUP_V1_ALLOWED: allowsCgroupV1,
  TRUSTED_CAS: trustedCAs,
  DOWNLOADS: downloadTable,
  IMAGES_CONFIG: (plan) =>
    toYaml(plan.role === "worker" ? imagesConfiguration(plan.cluster) : clusterConfiguration(plan)),
  KUBE_PROXY_MODE: ({ cluster }) => cluster.kubeProxyMode,
  EXTRA_IMAGES: (plan) => [
    ...(podNetworkOf(plan.cluster)?.images(plan.cluster) ?? []),
    ...endpointKindOf(plan.cluster).images(ownImageSource(plan)),
  ],
  FILES: (plan) =>
    Object.fromEntries(managedFiles(plan).map(({ group, mode, path, text }) => [`${group} ${mode} ${path}`, text])),
};

type PrepareInput = Pick<PrepareRequest, "plan" | "owner" | "claim">;

export function prepareProgram(role: Role): ShellProgram<PrepareInput> {
  const { token, serving, hasKeyRecord, ...sharedFacts } = FACTS;
  return {
    entry: "step_prepare",
    scripts: nodeScripts(role),
    variables: {
      ...mapValues(PLAN_VARIABLES, (take) => (input: PrepareInput) => take(input.plan)),
      OWNER: ({ owner }) => owner,
      CLAIM: ({ claim }) => claim,
      SCRIPTS: () => programText(nodeScripts(role)),
    },
    answer: role === "worker" ? { ...sharedFacts, token } : { ...sharedFacts, serving, hasKeyRecord },
  };
}

/** The scripts travel as a variable, because the step also leaves them on the node. */
export function prepareInput(input: PrepareInput): string {
  return inputWithText(prepareProgram(input.plan.role), 'eval "$SCRIPTS" || exit', input.plan.name, input);
}
