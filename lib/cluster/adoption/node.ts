// Compares a cluster that is to be adopted with the program, so that no later restart or upgrade drops a setting.
import * as semver from "semver";
import { fromToml } from "../../text/serialize";
import type { ListedNode } from "../membership/membership";
import { CONTROL_PLANE_TAINT, kubeletVersion, taintsOf } from "../plan/plan";
import { clusterDifferences } from "./control-plane";
import { flagDifferences, flagsOf, set, settingDifferences } from "./differences";

interface NodeObject {
  metadata: { name: string };
  spec: { providerID?: string; taints?: { key: string }[] };
  status: {
    addresses: { type: string; address: string }[];
    nodeInfo: { kubeletVersion: string; containerRuntimeVersion: string };
  };
}

/** The kubelet's flags that we set ourselves. */
export const OUR_FLAGS = ["bootstrap-kubeconfig", "kubeconfig", "config", "hostname-override", "node-ip"];
/** containerd's settings that follow from other arguments, or that only say where settings come from. */
export const OUR_SETTINGS = ["imports", "sandbox", "config_path", "use_local_image_pull"];
/** containerd 1.7's saved defaults have settings for this plugin, which containerd 2 no longer has. */
export const REMOVED_PLUGIN = "io.containerd.runtime.v1.linux";

function identityDifferences({ plan, facts }: ListedNode, { metadata, spec, status }: NodeObject): string[] {
  const here = `nodes.${plan.name}`;
  const addresses = status.addresses.filter(({ type }) => type === "InternalIP").map(({ address }) => address);
  const ipv6 = addresses.find((address) => address.includes(":"));
  const keepsIPv6 = !ipv6 || !facts.nodeIPv6 || addresses.includes(facts.nodeIPv6);
  const hasOurAddresses = addresses.includes(facts.nodeIP) && keepsIPv6;
  const version = status.nodeInfo.kubeletVersion.slice(1);
  const isTainted = (taints: { key: string }[] = []): boolean =>
    taints.some(({ key }) => key === CONTROL_PLANE_TAINT.key);
  return [
    ...(metadata.name === plan.name ? [] : [`rename ${here} to ${metadata.name}`]),
    ...(hasOurAddresses
      ? []
      : [set(`${here}.nodeIP`, [addresses[0], facts.nodeIPv6 && ipv6].filter(Boolean).join(","))]),
    ...(version === kubeletVersion(plan) ? [] : [set("version", version)]),
    ...(isTainted(spec.taints) === isTainted(taintsOf(plan))
      ? []
      : [set(`${here}.taints`, isTainted(spec.taints) ? [CONTROL_PLANE_TAINT] : [])]),
  ];
}

function runtimeDifferences(found: Record<string, string>, { status }: NodeObject): string[] {
  const [runtime, running] = status.nodeInfo.containerRuntimeVersion.split("://");
  if (runtime !== "containerd") return [`move the node from ${runtime} to containerd first`];
  const [live, wanted] = [running, found.containerdWantedVersion?.split("-").at(-1)].map((text) => semver.coerce(text));
  const goesBack = live && wanted && semver.compare(`${live.major}.${live.minor}.0`, wanted) > 0;
  const [settings, ours, defaults] = ["", "Wanted", "Defaults"].map((kind) =>
    fromToml(found[`containerd${kind}`] ?? ""),
  );
  return [
    ...(goesBack ? [set("componentVersions.containerd", live.version)] : []),
    ...settingDifferences(["containerdConfig"], {
      live: settings,
      wanted: ours,
      defaults,
      except: [...OUR_SETTINGS, REMOVED_PLUGIN],
      always: ["SystemdCgroup"],
    }),
  ];
}

function kubeletDifferences({ plan }: ListedNode, found: Record<string, string>): string[] {
  const kept = [...OUR_FLAGS, ...[...(found.kubeadmFlags ?? "").matchAll(/--([\w-]+)/g)].map(([, name]) => name)];
  const live = flagsOf((found.kubeletFlags ?? "").split("\n")).filter(({ name }) => !kept.includes(name));
  const cloud = plan.cluster.externalCloudProvider ? [{ name: "cloud-provider", value: "external" }] : [];
  return flagDifferences(`nodes.${plan.name}.kubelet.extraArgs`, live, [
    ...cloud,
    ...(plan.node.kubelet?.extraArgs ?? []),
  ]);
}

/** One problem that lists every difference with the edit that would end it, or none. */
export function adoptionProblems(nodes: ListedNode[]): string[] {
  const edits = nodes.flatMap((node) => {
    const { found } = node.facts;
    if (!found) return [];
    const object: NodeObject = JSON.parse(found.node ?? "");
    return [
      ...identityDifferences(node, object),
      ...runtimeDifferences(found, object),
      ...kubeletDifferences(node, found),
      ...(node.plan.role === "control-plane" ? clusterDifferences(node, found) : []),
    ];
  });
  if (edits.length === 0) return [];
  const lines = [...new Set(edits)].map((edit) => `  - ${edit}`);
  return [["the running cluster differs from the program, so it was not adopted. To match it:", ...lines].join("\n")];
}
