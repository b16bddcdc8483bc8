import { createHash } from "node:crypto";
import type { NodeStatus } from "../../args/node";
import { CONTROL_PLANE_TAINT, type GroupPlan, type NodePlan, taintsOf, usesLoopback } from "../../plan/plan";
import { valueAt } from "../../../validation/problems";
import { Report, type Variables } from "../../shell/variables";
import { flannelObjects } from "../../pod-network/flannel";
import { toYaml } from "../../../text/serialize";
import { clusterConfiguration, kubeProxyConfiguration } from "../../node/kubeadm";
import type { Credentials } from "../../control-plane/kubeconfig";
import { clusterScripts, type Membership, membershipVariables, PROOF_SCRIPTS, perNode } from "../../membership/membership";
import { packedInput } from "../../shell/program";

const NOT_LOAD_BALANCED = "node.kubernetes.io/exclude-from-external-load-balancers";

function list(items: object[]): string {
  return JSON.stringify({ apiVersion: "v1", kind: "List", items });
}

/** A control-plane node that takes workloads should take their traffic too. */
function labelsOf({ role, node }: NodePlan): Record<string, string> {
  if (role === "worker") return node.labels ?? {};
  return {
    [CONTROL_PLANE_TAINT.key]: "",
    ...(node.taints?.length !== 0 && { [NOT_LOAD_BALANCED]: "" }),
    ...node.labels,
  };
}

function nodeObject(plan: NodePlan): object {
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name: plan.name, labels: labelsOf(plan), annotations: plan.node.annotations },
  };
}

function toleratesDns(plan: NodePlan): boolean {
  const tolerated = [CONTROL_PLANE_TAINT.key, "CriticalAddonsOnly"];
  return taintsOf(plan).every(
    ({ key, effect }) => effect === "PreferNoSchedule" || (effect === "NoSchedule" && tolerated.includes(key)),
  );
}

const digestOf = (settings: object): string => createHash("sha256").update(toYaml(settings)).digest("hex").slice(0, 16);

/** A digest of each add-on's settings, by which the ledger knows whether it has to be applied again. */
export function addOnDigests(group: GroupPlan): Record<string, string> {
  const { cluster } = group;
  const kubeProxy = kubeProxyConfiguration(group);
  const digest = (settings: unknown): string => digestOf([cluster.version, cluster.imageRepository, settings]);
  return {
    "kube-proxy": kubeProxy ? digest(kubeProxy) : "none",
    coredns: digest(clusterConfiguration(group).dns ?? {}),
  };
}

function controlPlaneVariables({ group, nodes }: Membership): Variables {
  const { cluster } = group;
  const kubeProxy = cluster.kubeProxyMode !== "none";
  const flannel = cluster.podNetwork === "flannel" ? list(flannelObjects(cluster)) : "";
  return {
    KUBE_PROXY: kubeProxy,
    DNS: valueAt(clusterConfiguration(group), ["dns", "disabled"]) !== true,
    DNS_CAN_RUN: kubeProxy && !cluster.externalCloudProvider && nodes.some(({ plan }) => toleratesDns(plan)),
    POD_NETWORK: flannel,
    // A hand edit of flannel's objects lasts until they change here, or until a new `reconcile`.
    ADD_ON_DIGEST: { ...addOnDigests(group), ...(flannel && { flannel: digestOf([flannel, group.args.reconcile]) }) },
  };
}

/** Starts kube-proxy and the pod network of a new cluster, so that each node is Ready soon after it has joined. */
export function networkInput(membership: Membership): string {
  const variables = { ...membershipVariables(membership), ...controlPlaneVariables(membership) };
  return packedInput(
    variables,
    ["cluster/ledger", "cluster/nodes", "cluster/availability", "cluster/rollouts", "cluster/add-ons"],
    "step_network",
  );
}

export function settleInput(membership: Membership, admitStamp: string, now: Date): string {
  const { group } = membership;
  const plans = membership.nodes.map(({ plan }) => plan);
  const controlPlane = group.role === "control-plane";
  const variables = {
    ...membershipVariables(membership),
    // Never read. This step runs again whenever `admit` has.
    ADMIT_STAMP: admitStamp,
    OBJECT_OF: perNode(membership.nodes, ({ plan }) => JSON.stringify(nodeObject(plan))),
    LOAD_BALANCED: plans
      .filter((plan) => controlPlane && !(NOT_LOAD_BALANCED in labelsOf(plan)))
      .map((plan) => plan.name),
    SIGN_KUBELET_CERTIFICATES: group.cluster.signKubeletCertificates,
    PAUSE_OF: perNode(membership.nodes, ({ facts }) => facts.pauseImage),
    MIN_READY_SECONDS: group.args.minReadySeconds ?? 0,
    ...(controlPlane && controlPlaneVariables(membership)),
    // Runs the step in each new quarter, so that the kubeconfig is reissued in time.
    ...(controlPlane && { QUARTER: `${now.getUTCFullYear()}-${Math.floor(now.getUTCMonth() / 3) + 1}` }),
  };
  const scripts = clusterScripts(
    group,
    [...PROOF_SCRIPTS, "cluster/settle", "control-plane/serving-certificates"],
    ["cluster/rollouts", "cluster/add-ons", "cluster/settle-control-plane"],
  );
  return packedInput(variables, scripts, "step_settle");
}

/** Drains and takes out the nodes that `settle` has reported as leaving. */
export function removeInput(membership: Membership): string {
  const { group } = membership;
  const LOOPBACK = group.role === "control-plane" && usesLoopback(group.cluster);
  return packedInput({ ...membershipVariables(membership), LOOPBACK }, clusterScripts(group, []), "step_remove");
}

export interface Settlement {
  nodes: Record<string, NodeStatus>;
  available: number;
  /** Listed nodes that this run did not touch, and that are not Ready. */
  unhealthy: string[];
  /** What the network proof could not prove, as sentences. */
  doubts: string[];
  /** Nodes in the ledger that are no longer listed. */
  leaving: string[];
  keep: string[];
}

export function parseSettlement(stdout: string): Settlement {
  const report = new Report(stdout);
  const rows = report.all("node").map((line) => line.split(" "));
  const entries = rows.map(([name, uid = "", nodeIP = "", kubeletVersion = "", ready, , ...id]) => {
    const providerID = id.join(" ");
    return [name, { uid, nodeIP, ...(providerID && { providerID }), kubeletVersion, ready: ready === "True" }];
  });
  return {
    nodes: Object.fromEntries(entries),
    available: rows.filter((row) => row[5] === "yes").length,
    unhealthy: report.all("unhealthy"),
    doubts: report.all("doubt"),
    leaving: report.all("leaving"),
    keep: report.all("keep"),
  };
}

export function warningsOf({ unhealthy, doubts }: Settlement): string[] {
  const notReady = `${unhealthy.join(", ")}: not Ready when last seen. Mend it, mark it offline or unlist it.`;
  return unhealthy.length > 0 ? [notReady, ...doubts] : doubts;
}

export function parseCredentials(stdout: string): Credentials {
  const report = new Report(stdout);
  return { clientCertificate: report.one("clientCertificate"), clientKey: report.one("clientKey") };
}

export function parseExpiry(stdout: string): string {
  return new Report(stdout).all("expiry").sort()[0] as string;
}
