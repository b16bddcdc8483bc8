import { orderedJson } from "../../../text/order";
import { ALL_ADD_ON_SCRIPTS, ALL_ADD_ON_VARIABLES } from "../../add-ons/add-ons";
import type { Membership } from "../../membership/membership";
import { drainVariables, NODE_VARIABLES, perNode, whenAskedAgain } from "../../membership/membership";
import { membershipScripts, PROOF_SCRIPTS } from "../../membership/scripts";
import { MOVE_VARIABLES, RANGE_VARIABLES } from "../../moves/variables";
import type { NodePlan, NodeTaint, Role } from "../../plan/plan";
import { CONTROL_PLANE_TAINT, minReadySeconds, taintsOf } from "../../plan/plan";
import type { Answer } from "../../shell/answer";
import { requiredText, rowsOf, textList } from "../../shell/answer";
import type { ShellProgram, Variables } from "../../shell/program";
import type { Scalar } from "../../shell/variables";

export interface SettleInput extends Membership {
  admitStamp: string;
  now: Date;
}

export const SETTLEMENT = {
  node: rowsOf("name", "uid", "nodeIP", "kubeletVersion", "ready", "available", "providerID"),
  /** Listed nodes that this run did not touch, and that are not Ready. */
  unhealthy: textList,
  /** What could not be proved or done, as sentences. */
  doubt: textList,
  /** How far a move has come. The time is the machine's, in seconds since 1970. */
  notice: rowsOf("time", "text"),
  /** Nodes in the ledger that are no longer listed. */
  leaving: textList,
  /** The nonces in the ledger. */
  keep: textList,
};

/** What the control plane's `settle` reports beside that. The key is secret. */
export const ADMIN_ANSWER = {
  clientCertificate: requiredText,
  clientKey: requiredText,
  /** When each of the control plane's certificates expires, in RFC 3339. */
  expiry: textList,
};

export type Settlement = Answer<typeof SETTLEMENT>;

const NOT_LOAD_BALANCED = "node.kubernetes.io/exclude-from-external-load-balancers";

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
  const metadata = { name: plan.name, labels: labelsOf(plan), annotations: plan.node.annotations };
  return { apiVersion: "v1", kind: "Node", metadata };
}

function letsDnsRun({ key, effect }: NodeTaint): boolean {
  const isTolerated = [CONTROL_PLANE_TAINT.key, "CriticalAddonsOnly"].includes(key) && effect === "NoSchedule";
  return isTolerated || effect === "PreferNoSchedule";
}

/** Without waiting for a pool, or for something that the user has yet to install. */
function dnsCanRun({ plan: { cluster }, nodes }: Membership): boolean {
  if (cluster.kubeProxyMode === "none" || cluster.externalCloudProvider) return false;
  return nodes.some(({ plan }) => taintsOf(plan).every(letsDnsRun));
}

const SHARED_VARIABLES: Variables<Membership> = {
  ...NODE_VARIABLES,
  ...MOVE_VARIABLES,
  STAMP_OF: perNode(({ facts }) => facts.stamp),
  PAUSE_OF: perNode(({ facts }) => facts.pauseImage),
  OBJECT_OF: perNode(({ plan }) => orderedJson(nodeObject(plan))),
  LOAD_BALANCED: ({ nodes }) =>
    nodes.flatMap(({ plan }) => (plan.role === "worker" || NOT_LOAD_BALANCED in labelsOf(plan) ? [] : plan.name)),
  SIGN_KUBELET_CERTIFICATES: ({ plan }) => plan.cluster.signKubeletCertificates,
  MIN_READY_SECONDS: ({ plan }) => minReadySeconds(plan),
};

function settleScripts(role: Role): string[] {
  const own = ["settle", "node-objects", "readiness", role].map((name) => `cluster/steps/settle/${name}`);
  const moves = ["record", "progress", "ipv6-ranges", "finishing"].map((name) => `moves/${name}`);
  const others = ["certificates/kubelet-serving", "add-ons/rollouts", "endpoint/kubeconfigs", ...moves];
  return [...membershipScripts(role), ...PROOF_SCRIPTS, ...others.map((name) => `cluster/${name}`), ...own];
}

/** `settle` runs again whenever `admit` has. */
const afterAdmit = (input: SettleInput): Scalar[] => [...whenAskedAgain(input), input.admitStamp];

const quarterOf = (date: Date): string => `${date.getUTCFullYear()}-${Math.floor(date.getUTCMonth() / 3) + 1}`;

export const SETTLE: Record<Role, ShellProgram<SettleInput>> = {
  worker: {
    entry: "step_settle",
    scripts: settleScripts("worker"),
    variables: { ...SHARED_VARIABLES, ...drainVariables("worker") },
    rerunOn: afterAdmit,
    answer: SETTLEMENT,
  },
  "control-plane": {
    entry: "step_settle",
    scripts: [
      ...settleScripts("control-plane"),
      ...ALL_ADD_ON_SCRIPTS,
      "cluster/certificates/admin",
      "cluster/moves/holding",
    ],
    variables: {
      ...SHARED_VARIABLES,
      ...drainVariables("control-plane"),
      ...ALL_ADD_ON_VARIABLES,
      ...RANGE_VARIABLES,
      DNS_CAN_RUN: dnsCanRun,
      VIRTUAL_IP: ({ plan }) => plan.args.virtualIP?.address,
    },
    // It also runs in each new quarter, so that the kubeconfig is reissued in time.
    rerunOn: (input) => [...afterAdmit(input), quarterOf(input.now)],
    answer: { ...SETTLEMENT, ...ADMIN_ANSWER },
  },
};
