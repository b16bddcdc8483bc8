// One running node as arguments: its Node, its kubelet and its containerd.

import { isIPv6 } from "node:net";
import * as semver from "semver";
import { parse } from "yaml";
import { flagsOf } from "../../../cluster/adoption/differences";
import { OUR_FLAGS, OUR_SETTINGS, REMOVED_PLUGIN } from "../../../cluster/adoption/node";
import { NEWEST_SET, pinsOf } from "../../../releases/pins";
import { fromToml } from "../../../text/serialize";
import { valueAt } from "../../../validation/values";
import { type Args, type Draft, type Machine, OBSTACLES } from "../draft";
import { perFamily } from "../tools/common";
import { changedFrom, chosenSettings } from "./chosen";
import type { Found } from "./programs";
import { addressesOf, ipv4Of, runtimeOf, type SurveyedNode } from "./survey";

/** Labels and taints that Kubernetes, kubeadm and well-known controllers keep up themselves. */
const KEPT_BY_OTHERS =
  /^((beta\.|(feature\.)?node\.(cloudprovider\.)?)?kubernetes\.io|node\.cilium\.io|pulumi-kubeadm)\//;
const CONTROL_PLANE_LABEL = "node-role.kubernetes.io/control-plane";
/** What an adoption passes over too. */
const PASSED_OVER = ["version", ...OUR_SETTINGS, REMOVED_PLUGIN];
const OUR_FIELDS = ["apiVersion", "kind", "clusterDomain", "containerRuntimeEndpoint", "serverTLSBootstrap"];
const USUAL_RESOLVERS = ["/etc/resolv.conf", "/run/systemd/resolve/resolv.conf"];
const SYSTEMD_CGROUP = { containerd: { runtimes: { runc: { options: { SystemdCgroup: true } } } } };
const [RUNTIME, OLD_CRI] = ["io.containerd.cri.v1.runtime", "io.containerd.grpc.v1.cri"];

export interface Surroundings {
  ssh: Args;
  isDualStack: boolean;
  /** kubeadm's KubeletConfiguration for this cluster. */
  kubeletDefaults: unknown;
}

export function usesCloudController({ found }: SurveyedNode): boolean {
  const flags = flagsOf((found?.kubeletFlags ?? "").split("\n"));
  return flags.some(({ name, value }) => name === "cloud-provider" && value === "external");
}

function kubeletOf(found: Found, defaults: unknown): Args {
  const kept = [
    ...OUR_FLAGS,
    "cloud-provider",
    ...[...(found.kubeadmFlags ?? "").matchAll(/--([\w-]+)/g)].map(([, name]) => name),
  ];
  const live = parse(found.kubeletConfig ?? "", { uniqueKeys: false });
  const except: string[] = [...OUR_FIELDS, ...(USUAL_RESOLVERS.includes(live?.resolvConf) ? ["resolvConf"] : [])];
  const fields = Object.entries(changedFrom(defaults, live)).filter(([key]) => !except.includes(key));
  const { providerID, ...config } = Object.fromEntries(fields);
  return {
    providerID,
    kubelet: {
      config,
      extraArgs: flagsOf((found.kubeletFlags ?? "").split("\n")).filter(({ name }) => !kept.includes(name)),
    },
  };
}

function containerdOf(draft: Draft, name: string, found: Found, running: semver.SemVer): Args {
  const [live, defaults] = [found.containerd, found.containerdDefaults].map((text) => fromToml(text ?? ""));
  if (running.major < 2) {
    const usesSystemd =
      valueAt(live, ["plugins", OLD_CRI, "containerd", "runtimes", "runc", "options", "SystemdCgroup"]) === true;
    const { plugins, ...general } = chosenSettings({ live, wanted: {}, defaults, except: PASSED_OVER });
    draft.todo.push(
      `${name} runs containerd 1, whose plugins' settings have moved in containerd 2. The first up names those to add to containerdConfig.`,
    );
    const options = { containerd: { runtimes: { runc: { options: { SystemdCgroup: false } } } } };
    return { containerdConfig: { ...general, plugins: usesSystemd ? undefined : { [RUNTIME]: options } } };
  }
  const wanted = { plugins: { [RUNTIME]: SYSTEMD_CGROUP } };
  const containerdConfig = chosenSettings({ live, wanted, defaults, except: PASSED_OVER, always: ["SystemdCgroup"] });
  const ours = new semver.SemVer(pinsOf(NEWEST_SET).containerd);
  if (running.major === ours.major && running.minor === ours.minor) return { containerdConfig };
  // Another minor has other defaults, which an adoption would take for differences.
  draft.notes.push(
    `componentVersions keeps containerd at ${running.version}. Once the cluster is adopted, take that out to have the package's version.`,
  );
  return { containerdConfig, componentVersions: { containerd: running.version } };
}

function noteWhatIsLost({ todo, notes }: Draft, name: string, found: Found): void {
  if (/^https?_proxy$/im.test(found.containerdVariables ?? "")) {
    todo.push("containerd has a proxy in its environment, which it loses unless you set httpProxy.");
  }
  const hosts = (found.registryHosts ?? "").split("\n").flatMap((path) => path.split("/").at(-2) ?? []);
  if (hosts.length > 0)
    todo.push(`containerd has settings for ${hosts.join(", ")} in certs.d. Declare each as a PrivateRegistry.`);
  const owner = /^owner=(.+)$/m.exec(found.marker ?? "")?.[1];
  if (owner)
    notes.push(`${name} already has this package's marker, of ${owner}. Another stack needs that text as its owner.`);
}

export function machineOf(
  draft: Draft,
  node: SurveyedNode,
  { ssh, isDualStack, kubeletDefaults }: Surroundings,
): Machine {
  const { object, found, host, isControlPlane } = node;
  const { name, labels = {} } = object.metadata;
  const runtime = runtimeOf(object);
  if (runtime.name !== "containerd") draft.obstacles.push(OBSTACLES.runtime(runtime.name));
  if (found) noteWhatIsLost(draft, name, found);
  else {
    const advice = `If SSH reaches it elsewhere, import again with --node ${name}=HOST. Otherwise the first up names what is missing`;
    draft.todo.push(
      `${name} could not be read at ${host}, so the program lacks its own settings: ${node.trouble}. ${advice}.`,
    );
  }
  const version = object.status.nodeInfo.kubeletVersion.replace(/^v/, "");
  if (isControlPlane && version !== draft.version) {
    draft.todo.push(
      `The kubelet of ${name} is at ${version}, and the cluster at ${draft.version}. Finish that upgrade first.`,
    );
  }
  const taints = (object.spec.taints ?? []).filter(({ key }) => !KEPT_BY_OTHERS.test(key));
  const args = {
    host,
    nodeIP: perFamily(ipv4Of(object), isDualStack ? addressesOf(object).find((address) => isIPv6(address)) : undefined),
    ssh: { ...ssh, hostKey: node.ssh?.hostKey },
    labels: Object.fromEntries(
      Object.entries(labels).filter(([key]) => !KEPT_BY_OTHERS.test(key) && key !== CONTROL_PLANE_LABEL),
    ),
    taints: taints.map(({ key, value, effect }) => ({ key, value, effect })),
    ...(found && kubeletOf(found, kubeletDefaults)),
  };
  const componentArgs = {
    version: isControlPlane || version === draft.version ? undefined : version,
    ...(found?.containerd && runtime.version ? containerdOf(draft, name, found, runtime.version) : {}),
  };
  return { name, role: isControlPlane ? "control-plane" : "worker", args, componentArgs };
}
