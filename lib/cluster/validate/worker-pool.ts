import * as z from "zod";
import { whyNotKubernetesVersion, whyNotPoolVersion } from "../../releases/versions";
import { host, ipAddress, mapOf, port, wholeNumber } from "../../validation/formats";
import type { Problem } from "../../validation/problems";
import { problemsOf, quoted, under } from "../../validation/problems";
import { entriesOf, isMap, itemsOf, UNKNOWN, valueAt } from "../../validation/values";
import { componentProblems, componentSchema, DAY_SECONDS, kubernetesVersion } from "./component";
import { addressesIn, anySubnet, NODE_MASK, nodeCapacity, overlapProblems, type Subnet, subnetsAt } from "./networks";
import { maxUnavailable } from "./shape";
import { ssh } from "./ssh";
import { poolVirtualIP, virtualIPProblems } from "./virtual-ip";

/** The newest format of `Cluster` that this package reads. */
export const CLUSTER_SCHEMA_VERSION = 1;

// Other keys pass: a newer package may add fields without a new schemaVersion.
const cluster = z.object({
  schemaVersion: z.literal(CLUSTER_SCHEMA_VERSION),
  id: z.string(),
  name: z.string(),
  version: kubernetesVersion,
  defaults: z.string().optional(),
  caCertificate: z.string(),
  keys: z.string().optional(),
  podSubnet: anySubnet,
  serviceSubnet: anySubnet,
  dnsDomain: z.string(),
  apiHost: host,
  apiPort: port,
  settled: z.string(),
  members: mapOf(() => undefined, z.object({ host, port, hostKey: z.string().optional(), nodeIP: ipAddress })),
  imageRepository: z.string().optional(),
  podNetwork: z.string(),
  flannel: z.object({ backend: z.string(), port, mtu: z.number() }).partial().optional(),
  kubeProxyMode: z.string(),
  signKubeletCertificates: z.boolean(),
  externalCloudProvider: z.boolean(),
  hardening: z.string().optional(),
});

const schema = componentSchema(
  {},
  {
    cluster: z.unknown(),
    controlPlaneSsh: ssh,
    version: kubernetesVersion,
    maxUnavailable,
    virtualIP: poolVirtualIP,
    minReadySeconds: wholeNumber(0, DAY_SECONDS),
  },
);

/** Everything that is wrong with a WorkerPool's resolved arguments. Any part of them may be UNKNOWN. */
export function workerPoolProblems(args: unknown): Problem[] {
  return componentProblems(args, schema, (data) => {
    const given = valueAt(data, ["cluster"]);
    const unreadable = whyNotReadable(given);
    if (unreadable) return [{ path: ["cluster"], message: unreadable }];
    const pods = subnetsAt(data, ["cluster", "podSubnet"]);
    const services = subnetsAt(data, ["cluster", "serviceSubnet"]);
    return [
      ...under(["cluster"], problemsOf(cluster, given)),
      ...skewProblems(valueAt(data, ["version"]), valueAt(given, ["version"])),
      ...overlapProblems(data, [...pods, ...services]),
      ...virtualIPProblems(data, [...pods, ...services]),
      ...(pods[0] ? capacityProblems(data, pods[0]) : []),
      ...takenProblems(data),
    ];
  });
}

function whyNotReadable(given: unknown): string | undefined {
  if (given === UNKNOWN) return undefined;
  if (given === undefined) return "is required: give controlPlane.cluster, or the stack output that exports it";
  if (!isMap(given) || given.schemaVersion === undefined)
    return "is not a ControlPlane's cluster: give controlPlane.cluster";
  if (typeof given.schemaVersion !== "number" || given.schemaVersion <= CLUSTER_SCHEMA_VERSION) return undefined;
  return `has schemaVersion ${given.schemaVersion}, and this package reads up to ${CLUSTER_SCHEMA_VERSION}: update pulumi-kubeadm in this project`;
}

function skewProblems(pool: unknown, controlPlane: unknown): Problem[] {
  if (typeof pool !== "string" || typeof controlPlane !== "string") return [];
  if (whyNotKubernetesVersion(pool) || whyNotKubernetesVersion(controlPlane)) return [];
  const reason = whyNotPoolVersion(pool, controlPlane);
  return reason ? [{ path: ["version"], message: `is ${quoted(pool)}, which ${reason}` }] : [];
}

/** A pool cannot see the control plane's flags or its pod network, so this check can be waived. */
function capacityProblems(args: unknown, pods: Subnet): Problem[] {
  const waivers = valueAt(args, ["ignorePreflightErrors"]);
  const waives = (name: unknown): boolean =>
    name === UNKNOWN || (typeof name === "string" && /^(PodSubnetSize|all)$/i.test(name));
  if (waivers === UNKNOWN || itemsOf(waivers).some(waives)) return [];
  const workers = entriesOf(valueAt(args, ["nodes"])).length;
  const members = Math.max(1, entriesOf(valueAt(args, ["cluster", "members"])).length);
  const capacity = nodeCapacity(pods, NODE_MASK);
  if (workers === 0 || workers + members <= capacity) return [];
  const message =
    `do not fit in cluster.podSubnet (${pods.shown}): at a /${NODE_MASK} each it has room for ${capacity}, control plane included. ` +
    "If the cluster hands out pod addresses another way, add PodSubnetSize to ignorePreflightErrors";
  return [{ path: ["nodes"], message }];
}

/** Finds workers with the name or the address of a control-plane member. */
function takenProblems(args: unknown): Problem[] {
  const members = entriesOf(valueAt(args, ["cluster", "members"]));
  return entriesOf(valueAt(args, ["nodes"])).flatMap(([name, node]): Problem[] => {
    if (members.some(([member]) => member === name)) {
      return [
        { path: ["nodes", name], message: "has the name of a control-plane node: Node names are unique in a cluster" },
      ];
    }
    const [nodeIP] = addressesIn(valueAt(node, ["nodeIP"]));
    const [twin] = members.find(([, member]) => valueAt(member, ["nodeIP"]) === nodeIP) ?? [];
    if (typeof nodeIP !== "string" || twin === undefined) return [];
    const message = `is ${quoted(nodeIP)}, the address of the control-plane node ${quoted(twin)}: list each machine once`;
    return [{ path: ["nodes", name, "nodeIP"], message }];
  });
}
