// What still depends on keys that have been replaced, in words.

import { shortList } from "../preview/text";
import type { KeyRecord } from "./keyring";

export interface Dependents {
  /** `owner` is empty for a Node that no component lists. */
  node: { name: string; created: string; mark: string; owner: string }[];
  /** Those with a token, that are not ours, and that started before the keys were replaced. */
  pod: string[];
  /** Secrets that hold a service account's token. */
  tokenSecret: string[];
}

const NAMES_SHOWN = 30;

export function whyNotDistrust({ node: nodes }: Dependents, { signers }: KeyRecord): string | undefined {
  const behind = nodes.filter(({ created, mark, owner }) => {
    return signers !== undefined && mark !== signers.mark && (owner !== "" || created < signers.since);
  });
  if (behind.length === 0) return undefined;
  const lines = [...new Set(behind.map(({ owner }) => owner))].sort().map((owner) => {
    const names = behind.flatMap((node) => (node.owner === owner ? node.name : []));
    const cure = owner
      ? `run pulumi up on "${owner}", with them online. If that changes nothing, update its package and set its reconcile to any new text`
      : `no component lists them. Replace them, or renew their kubelets' certificates, restart those, and annotate each Node with pulumi-kubeadm/keys=${signers?.mark}`;
    return `  - ${shortList(names, NAMES_SHOWN)}: ${cure}.`;
  });
  return [
    "rotate.distrustOld is refused, because these nodes still depend on the old keys:",
    ...lines,
    "The old keys are still trusted. For a pool in this stack, first put rotate.distrustOld back for one run.",
  ].join("\n");
}

function podWarnings({ pod: pods }: Dependents, when: string): string[] {
  if (pods.length === 0) return [];
  const why =
    "They started before the rotation, and a program that read its token or the CA only once still has the old one";
  return [`Restart these pods ${when}: ${shortList(pods, NAMES_SHOWN)}. ${why}.`];
}

function tokenWarnings({ tokenSecret: secrets }: Dependents, verb: string): string[] {
  if (secrets.length === 0) return [];
  return [
    `These Secrets ${verb} new tokens, which any copy outside the cluster needs: ${shortList(secrets, NAMES_SHOWN)}.`,
  ];
}

export const STILL_TRUSTED =
  "Keys that were replaced are still trusted. Once every pool has had a run, give rotate.distrustOld a new text.";

export function warningsAfterRotation(dependents: Dependents, { trustsOld }: KeyRecord): string[] {
  const tokens = trustsOld.includes("serviceAccountKey") ? tokenWarnings(dependents, "will then get") : [];
  return [...podWarnings(dependents, "before that"), ...tokens];
}

export function warningsAfterDistrust(dependents: Dependents, kinds: KeyRecord["trustsOld"]): string[] {
  const pools = "The kubelets of a pool in another stack accept the old CA until that stack's next run.";
  return [
    ...podWarnings(dependents, "now"),
    ...(kinds.includes("serviceAccountKey") ? tokenWarnings(dependents, "have") : []),
    ...(kinds.includes("certificateAuthority") ? [pools] : []),
  ];
}
