import * as z from "zod";
import { mapOf } from "../../validation/formats";
import type { Problem } from "../../validation/problems";
import { under } from "../../validation/problems";
import { entriesOf, isMap, UNKNOWN, valueAt } from "../../validation/values";
import { ownedContainerdProblems } from "./owned/containerd";

/** Free-form settings that are merged over the package's own. */
export const document = mapOf(() => undefined, z.unknown());

const OURS = "is set by this package: remove it";
const use = (argument: string): string => `has an argument of its own: use ${argument}`;

const CLUSTER_CONFIGURATION: Record<string, string> = {
  apiVersion: OURS,
  kind: OURS,
  certificatesDir: OURS,
  kubernetesVersion: use("version"),
  clusterName: use("clusterName"),
  controlPlaneEndpoint: use("controlPlaneEndpoint"),
  imageRepository: use("imageRepository"),
  "networking.podSubnet": use("podSubnet"),
  "networking.serviceSubnet": use("serviceSubnet"),
  "networking.dnsDomain": use("dnsDomain"),
  "apiServer.certSANs": use("certSANs"),
  "apiServer.extraArgs": use("apiServer.extraArgs"),
  "apiServer.extraVolumes": use("apiServer.extraVolumes"),
  "controllerManager.extraArgs": use("controllerManager.extraArgs"),
  "controllerManager.extraVolumes": use("controllerManager.extraVolumes"),
  "scheduler.extraArgs": use("scheduler.extraArgs"),
  "scheduler.extraVolumes": use("scheduler.extraVolumes"),
  "proxy.disabled": use("kubeProxyMode"),
  "etcd.local.extraArgs": use("etcd.extraArgs"),
  "etcd.local.dataDir": OURS,
  "etcd.external": "is not supported: etcd runs on the control-plane nodes",
};

export function controlPlaneDocumentProblems(args: unknown): Problem[] {
  const kubeProxy = { mode: use("kubeProxyMode"), clusterCIDR: use("podSubnet") };
  return [
    ...under(["clusterConfiguration"], refusedKeys(valueAt(args, ["clusterConfiguration"]), CLUSTER_CONFIGURATION)),
    ...under(["kubeProxyConfig"], refusedKeys(valueAt(args, ["kubeProxyConfig"]), kubeProxy)),
  ];
}

/** Finds refused keys, and values that would replace a whole section with refused keys in it. */
function refusedKeys(settings: unknown, refused: Record<string, string>, at: string[] = []): Problem[] {
  return entriesOf(settings).flatMap(([key, value]) => {
    const path = [...at, key];
    const dotted = path.join(".");
    if (Object.hasOwn(refused, dotted)) return [{ path, message: refused[dotted] as string }];
    if (value === UNKNOWN || !Object.keys(refused).some((name) => name.startsWith(`${dotted}.`))) return [];
    return isMap(value) ? refusedKeys(value, refused, path) : [{ path, message: "must be an object" }];
  });
}

export function containerdProblems(config: unknown): Problem[] {
  return isMap(config)
    ? [...refusedKeys(config, { version: OURS }), ...tomlProblems(config, []), ...ownedContainerdProblems(config)]
    : [];
}

function tomlProblems(value: unknown, path: Problem["path"]): Problem[] {
  if (path.at(-1) === "pinned_images") {
    return [{ path, message: "is set by this package, to the pause image that kubeadm names: use imageRepository" }];
  }
  if (value === null || value === undefined)
    return [{ path, message: `is ${value}, which TOML cannot hold: leave it out` }];
  const children: [string | number, unknown][] = Array.isArray(value) ? [...value.entries()] : entriesOf(value);
  return children.flatMap(([key, child]) => tomlProblems(child, [...path, key]));
}
