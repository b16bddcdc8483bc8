// Asks one control-plane node about the cluster, and then each node about itself.

import { isIPv4 } from "node:net";
import * as semver from "semver";
import { parse } from "yaml";
import { readAnswer } from "../../../cluster/shell/answer";
import { inputWithText } from "../../../cluster/shell/program";
import { programText } from "../../../cluster/shell/scripts";
import { RUN_STDIN } from "../../../cluster/shell/variables";
import { runOverSsh } from "../../../ssh/client";
import { onEach } from "../../../ssh/parallel";
import type { Target } from "../../../ssh/target";
import { toYaml } from "../../../text/serialize";
import { quoted } from "../../../validation/problems";
import { merge, valueAt } from "../../../validation/values";
import type { Args } from "../draft";
import { type Found, READ_CLUSTER, READ_MACHINE, type Reader } from "./programs";

export interface NodeObject {
  metadata: { name: string; labels?: Record<string, string> };
  spec: { taints?: { key: string; value?: string; effect: string }[] };
  status: {
    addresses?: { type: string; address: string }[];
    nodeInfo: { kubeletVersion: string; containerRuntimeVersion: string; operatingSystem?: string };
  };
}

export interface SurveyedNode extends Target {
  object: NodeObject;
  isControlPlane: boolean;
  /** Absent if the machine could not be read. `trouble` then says why. */
  found?: Found;
  trouble?: string;
}

export interface Survey {
  found: Found;
  /** kubeadm's ClusterConfiguration. */
  configuration: Args;
  /** The node that was named comes first. */
  nodes: SurveyedNode[];
}

export function addressesOf({ status }: NodeObject, type = "InternalIP"): string[] {
  return (status.addresses ?? []).filter((one) => one.type === type).map(({ address }) => address);
}

export function ipv4Of(node: NodeObject, type?: string): string | undefined {
  return addressesOf(node, type).find((address) => isIPv4(address));
}

export function runtimeOf({ status }: NodeObject): { name: string; version: semver.SemVer | null } {
  const [name = "", version] = status.nodeInfo.containerRuntimeVersion.split("://");
  return { name, version: semver.coerce(version) };
}

function isAt(node: NodeObject, { addresses = "" }: Found): boolean {
  return addressesOf(node).some(
    (address) => addresses.includes(` ${address}/`) || addresses.includes(` ${address} peer `),
  );
}

async function read<Input>(target: Target, program: Reader<Input>, input: Input): Promise<Found | string> {
  const stdin = inputWithText(program, programText(program.scripts), target.host, input);
  const outcome = await runOverSsh(target, { command: RUN_STDIN, stdin, limitSeconds: 180, retries: 0 });
  return outcome.kind === "done" ? readAnswer(program.answer, outcome.stdout).found : outcome.reason;
}

/** What the package would give kubeadm for this node, if the program had no flags and no mounts. */
function plainConfiguration(configuration: Args, node: NodeObject): string {
  const none = { extraArgs: null, extraVolumes: null, extraEnvs: null };
  const etcd = valueAt(configuration, ["etcd", "local"]) ? { local: { extraArgs: null, extraEnvs: null } } : undefined;
  const init = {
    apiVersion: configuration.apiVersion,
    kind: "InitConfiguration",
    nodeRegistration: { name: node.metadata.name, criSocket: "unix:///run/containerd/containerd.sock" },
    localAPIEndpoint: { advertiseAddress: ipv4Of(node) ?? addressesOf(node)[0] },
  };
  const plain = merge(configuration, { apiServer: none, controllerManager: none, scheduler: none, etcd });
  return toYaml(JSON.parse(JSON.stringify(plain, (_, value) => value ?? undefined)), init);
}

/** `hosts` says where SSH reaches a node, by its name, if not at the address that the cluster has. */
export async function survey(first: Target, hosts: Map<string, string>): Promise<Survey> {
  const found = await read(first, READ_CLUSTER, undefined);
  if (typeof found === "string") throw new Error(`${first.host} could not be read: ${found}`);
  if (found.nodes === undefined) {
    throw new Error(
      `${first.host} is not a control-plane node of a kubeadm cluster: it lacks /etc/kubernetes/admin.conf or the API server's manifest.`,
    );
  }
  const configuration: Args = parse(found.configuration ?? "") ?? {};
  const objects: NodeObject[] = JSON.parse(found.nodes).items;
  const names = objects.map(({ metadata }) => metadata.name);
  const stranger = [...hosts.keys()].find((name) => !names.includes(name));
  if (stranger !== undefined)
    throw new Error(`--node names ${quoted(stranger)}, and the cluster has only ${names.join(", ")}.`);

  const own = objects.find((node) => isAt(node, found));
  if (!own) throw new Error(`${first.host} has none of the addresses of its cluster's Nodes. Is its kubelet running?`);
  // Whoever reaches one node at its public address is outside the cluster's network.
  const isOutside = addressesOf(own, "ExternalIP").includes(first.host);
  const targets = [own, ...objects.filter((node) => node !== own)].map((object): SurveyedNode => {
    const { name, labels = {} } = object.metadata;
    const isControlPlane = object === own || "node-role.kubernetes.io/control-plane" in labels;
    if (object === own) return { ...first, object, isControlPlane };
    const host = hosts.get(name) ?? (isOutside ? ipv4Of(object, "ExternalIP") : undefined) ?? ipv4Of(object) ?? name;
    return { host, ssh: { ...first.ssh, hostKey: undefined }, object, isControlPlane };
  });
  const nodes = await onEach(targets, async (node): Promise<SurveyedNode> => {
    if (node.object.status.nodeInfo.operatingSystem === "windows") return node;
    const { name, version } = runtimeOf(node.object);
    const answer = await read(node, READ_MACHINE, {
      containerdFormat: name === "containerd" ? (version?.major === 1 ? 2 : 3) : undefined,
      plainConfiguration: node.isControlPlane ? plainConfiguration(configuration, node.object) : undefined,
    });
    if (typeof answer === "string") return { ...node, trouble: answer };
    return isAt(node.object, answer)
      ? { ...node, found: answer }
      : { ...node, trouble: "another machine answers there" };
  });
  return { found, configuration, nodes };
}
