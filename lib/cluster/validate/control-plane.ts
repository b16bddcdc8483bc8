import * as z from "zod";
import {
  isDnsName,
  parseAddress,
  splitEndpoint,
  whyNotEndpoint,
  whyNotHost,
  whyNotImageRepository,
} from "../../validation/addresses";
import { arg, dnsLabel, dnsName, format } from "../../validation/formats";
import type { Problem } from "../../validation/problems";
import { quoted, under } from "../../validation/problems";
import { isMap, itemsOf, valueAt } from "../../validation/values";
import { DEFAULTS } from "../plan/defaults";
import { addOnFields, addOnProblems } from "./add-ons";
import { backupProblems, etcdBackup } from "./backups";
import { componentProblems, componentSchema, kubernetesVersion, url } from "./component";
import { controlPlaneDocumentProblems, document } from "./documents";
import { whyNotAbsolutePath } from "./files";
import { hardeningProblems } from "./hardening";
import { keyFields, keyProblems } from "./keys";
import { overlapProblems, podSubnet, serviceSubnet, subnetsAt } from "./networks";
import { mountProblems } from "./owned/mounts";
import { staticPodFlagProblems } from "./owned/static-pods";
import { familyProblems, podRangeProblems } from "./pod-ranges";
import { virtualIP, virtualIPProblems } from "./virtual-ip";

const STATIC_PODS = ["apiServer", "controllerManager", "scheduler", "etcd"];

/** kubeadm puts only lower-case names without a final dot in a certificate. */
function whyNotCertified(name: string): string | undefined {
  return parseAddress(name) || isDnsName(name) ? undefined : "must be in lower case, without a final dot";
}

const apiEndpoint = format((text) => whyNotEndpoint(text) ?? whyNotCertified(splitEndpoint(text).host));

const certSAN = format((text) => {
  const name = text.replace(/^\*\./, "wildcard.");
  return whyNotHost(name) ?? whyNotCertified(name);
});

const imageRepository = format(whyNotImageRepository);

const mount = z.strictObject({
  name: dnsLabel,
  hostPath: format(whyNotAbsolutePath),
  mountPath: format(whyNotAbsolutePath),
  readOnly: z.boolean().optional(),
  pathType: z
    .enum(["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"])
    .optional(),
});
const staticPod = z.strictObject({ extraArgs: z.array(arg), extraVolumes: z.array(mount), patch: document }).partial();

const schema = componentSchema(
  { version: kubernetesVersion },
  {
    clusterName: format((text) =>
      /^[A-Za-z0-9][-\w.]{0,252}$/.test(text)
        ? undefined
        : "is not a cluster name: use letters, digits, dashes, underscores and dots",
    ),
    controlPlaneEndpoint: apiEndpoint,
    externalEndpoint: apiEndpoint,
    virtualIP,
    kubeconfigProxyUrl: url("socks5", "http", "https"),
    certSANs: z.array(certSAN),
    podSubnet,
    serviceSubnet,
    dnsDomain: dnsName,
    podNetwork: z.enum(["flannel", "none"]),
    ...addOnFields,
    kubeProxyMode: z.enum(["iptables", "nftables", "none"]),
    kubeProxyConfig: document,
    imageRepository,
    ...Object.fromEntries(STATIC_PODS.map((name) => [name, staticPod])),
    clusterConfiguration: document,
    encryptSecrets: z.boolean(),
    ...keyFields,
    signKubeletCertificates: z.boolean(),
    externalCloudProvider: z.boolean(),
    hardening: z.enum(["cis"]),
    etcdBackup,
  },
);

/** Everything that is wrong with a ControlPlane's resolved arguments. Any part of them may be UNKNOWN. */
export function controlPlaneProblems(args: unknown): Problem[] {
  return componentProblems(args, schema, (data) => {
    const pods = subnetsAt(data, ["podSubnet"], DEFAULTS.podSubnet);
    const services = subnetsAt(data, ["serviceSubnet"], DEFAULTS.serviceSubnet);
    return [
      ...memberProblems(valueAt(data, ["nodes"])),
      ...overlapProblems(data, [...pods, ...services]),
      ...virtualIPProblems(data, [...pods, ...services]),
      ...addOnProblems(data, services[0]),
      ...familyProblems(data, pods, services),
      ...(pods[0]?.cidr[0].kind() === "ipv4" ? pods.flatMap((range) => podRangeProblems(data, range)) : []),
      ...STATIC_PODS.flatMap((pod) => ["name", "mountPath"].flatMap((field) => repeatedMounts(data, pod, field))),
      ...staticPodFlagProblems(data),
      ...under(["apiServer"], mountProblems(valueAt(data, ["apiServer"]))),
      ...controlPlaneDocumentProblems(data),
      ...cloudProblems(data),
      ...keyProblems(data),
      ...backupProblems(data),
      ...hardeningProblems(data),
    ];
  });
}

function cloudProblems(args: unknown): Problem[] {
  if (valueAt(args, ["externalCloudProvider"]) !== true || valueAt(args, ["signKubeletCertificates"]) !== true)
    return [];
  const message =
    "cannot be true with externalCloudProvider, which gives nodes names and addresses that only the cloud can vouch for";
  return [{ path: ["signKubeletCertificates"], message }];
}

function memberProblems(nodes: unknown): Problem[] {
  if (!isMap(nodes) || Object.values(nodes).some((node) => valueAt(node, ["offline"]) !== true)) return [];
  const empty = Object.keys(nodes).length === 0;
  const message = empty
    ? "is empty: a control plane needs at least one node"
    : "are all offline: at least one must be reachable";
  return [{ path: ["nodes"], message }];
}

function repeatedMounts(args: unknown, pod: string, field: string): Problem[] {
  const values = itemsOf(valueAt(args, [pod, "extraVolumes"])).map((volume) => valueAt(volume, [field]));
  return values.flatMap((value, index) => {
    const first = values.indexOf(value);
    if (typeof value !== "string" || first === index) return [];
    const message = `is ${quoted(value)}, the same as in extraVolumes[${first}]: each mount needs its own`;
    return [{ path: [pod, "extraVolumes", index, field], message }];
  });
}
