// What will happen to a member that stays, in words.

import type { NodePlan } from "../plan/plan";
import { kubeletVersion } from "../plan/plan";
import type { Effect } from "./costs";
import { costsOf, POD_EFFECTS } from "./costs";
import { assumeUnchanged, editsOf } from "./edits";
import { effectsOf } from "./effects";
import { shortList } from "./text";

const RESTARTED: Partial<Record<Effect, string>> = {
  containerd: "containerd",
  kubelet: "the kubelet",
  loopback: "the loopback proxy",
  etcd: "etcd",
  apiServer: "the API server",
  controllerManager: "the controller manager",
  scheduler: "the scheduler",
};

const OTHER_ACTIONS: Partial<Record<Effect, string>> = {
  commands: "run preKubeadmCommands",
  certificate: "give the API server a new certificate",
  endpoint: "reach the API at the new endpoint",
  ipv6: "make its Node again with an IPv6 range, which cannot be undone",
  virtualIP: "update the virtual IP",
  nodeObject: "update labels, annotations or taints",
  drift: "put back what has drifted, with the restarts that this takes",
};

const CLUSTER_ACTIONS: Partial<Record<Effect, string>> = {
  kubeProxy: "update kube-proxy",
  dns: "update CoreDNS",
  podNetwork: "update the pod network",
  flannel: "restart flannel on all nodes at once, which interrupts traffic between them",
  networkPolicy: "update the enforcement of network policies",
  metricsServer: "update metrics-server",
  localStorage: "update local storage",
  daemonsEndpoint:
    "point kube-proxy and our daemons at the new endpoint once every node has it; keep the old one until then",
  podsIPv6: "give new pods IPv6 addresses once every node has a range",
  signers: "sign with new keys, which each pool follows in its next run",
  secrets: "encrypt every Secret with a new key",
  distrust: "stop trusting the keys that were replaced, and all that they signed",
};

const CAUSES_SHOWN = 3;

/** Effects, each with the arguments that cause it. */
type Causes = Map<Effect, string[]>;

export interface MemberForecast {
  actions: string[];
  /** What the same edit does to the cluster as a whole. */
  clusterActions: string[];
  /** It is drained, or something on it restarts, so it waits for its turn. */
  takesTurn: boolean;
}

function causesOf(last: NodePlan, next: NodePlan): { certain: Causes; possible: Causes } {
  const [certain, possible]: [Causes, Causes] = [new Map(), new Map()];
  const edits = editsOf(last, next);
  if (edits.length === 0) return { certain, possible };
  for (const effect of effectsOf(last, assumeUnchanged(next, last))) certain.set(effect, []);
  const appliesHere = (effect: Effect): boolean =>
    last.role === "control-plane" || !(effect in CLUSTER_ACTIONS || [...POD_EFFECTS, "certificate"].includes(effect));
  const argumentOf = (path: string): string => path.split(".")[0] as string;
  const partlyKnown = new Set(edits.filter(({ isKnown }) => !isKnown).map(({ path }) => argumentOf(path)));
  for (const { path, isKnown } of edits) {
    for (const { effects = [], may = [] } of costsOf(path)) {
      if (isKnown) for (const effect of effects) certain.get(effect)?.push(path);
      const doubtful = (partlyKnown.has(argumentOf(path)) ? [...effects, ...may] : may).filter(
        (effect) => appliesHere(effect) && !certain.has(effect),
      );
      const cause = isKnown ? path : `${path} is not known yet`;
      for (const effect of doubtful) possible.set(effect, [...(possible.get(effect) ?? []), cause]);
    }
  }
  return { certain, possible };
}

function withCauses(action: string, effects: Effect[], causes: Causes): string {
  const paths = [...new Set(effects.flatMap((effect) => causes.get(effect) ?? []))];
  return paths.length === 0 ? action : `${action} (${shortList(paths, CAUSES_SHOWN)})`;
}

function listedActions(words: Partial<Record<Effect, string>>, causes: Causes): string[] {
  const present = (Object.keys(words) as Effect[]).filter((effect) => causes.has(effect));
  return present.map((effect) => withCauses(words[effect] as string, [effect], causes));
}

function actionsOf(causes: Causes, { upgrade, maintenance }: Record<"upgrade" | "maintenance", string>): string[] {
  // An upgrade drains the node and restarts what it has to, which needs no saying.
  const isUpgrade = causes.has("upgrade");
  const restarts = (Object.keys(RESTARTED) as Effect[]).filter((effect) => causes.has(effect) && !isUpgrade);
  const restarted = `restart ${restarts.map((effect) => RESTARTED[effect]).join(", ")}`;
  return [
    ...(isUpgrade ? [upgrade] : []),
    ...(causes.has("drain") && !isUpgrade ? [withCauses("drain", ["drain"], causes)] : []),
    ...(restarts.length > 0 ? [withCauses(restarted, restarts, causes)] : []),
    ...(causes.has("maintenance") ? [maintenance] : []),
    ...listedActions(OTHER_ACTIONS, causes),
  ];
}

const may = (action: string): string => `may ${action}`;

/** One backup comes before all of a run's new keys. */
function backupAction(certain: Causes, possible: Causes): string[] {
  const hasNewKeys = (causes: Causes): boolean => causes.has("signers") || causes.has("secrets");
  if (hasNewKeys(certain)) return ["take a backup"];
  return hasNewKeys(possible) ? [may("take a backup")] : [];
}

/** Parts of `next` may be UNKNOWN. */
export function forecastMember(last: NodePlan, next: NodePlan): MemberForecast {
  const { certain, possible } = causesOf(last, next);
  const assumed = assumeUnchanged<NodePlan>(next, last);
  const maintenance = `run maintenance${assumed.args.maintenance?.reboot ? " and reboot" : ""}`;
  const upgrade = `drain and upgrade ${kubeletVersion(last)} to ${kubeletVersion(assumed)}`;
  if (certain.has("upgrade")) for (const effect of Object.keys(RESTARTED)) possible.delete(effect as Effect);
  return {
    actions: [
      ...actionsOf(certain, { upgrade, maintenance }),
      ...actionsOf(possible, { upgrade: "drain and upgrade (version is not known yet)", maintenance }).map(may),
    ],
    clusterActions: [
      ...backupAction(certain, possible),
      ...listedActions(CLUSTER_ACTIONS, certain),
      ...listedActions(CLUSTER_ACTIONS, possible).map(may),
    ],
    takesTurn: [...certain.keys()].some((effect) => effect === "drain" || effect in RESTARTED),
  };
}
