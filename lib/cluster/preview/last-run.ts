// The components as the last run left them in state. Only what a preview says and refuses rests on this, and no guard of a
// machine. The state comes with its secrets unmarked, so nothing of it may be shown unless it is known to be public.

import { decompress } from "../../text/decode";
import type { Role } from "../plan/plan";
import { wipesMachines } from "../plan/plan";
import { decodeMemory } from "../records/memory";
import type { PrepareRequest } from "../records/prepare-request";
import { readPrepareRequest } from "../records/prepare-request";
import type { Machine, Roster } from "../records/roster";
import { readAnswer, requiredText } from "../shell/answer";
import type { KeysRequest } from "../steps/keys/run";
import type { ReleaseMemory } from "../steps/release/plan";
import { SETTLEMENT } from "../steps/settle/program";
import { WARNING_NAMES, WARNING_TYPE } from "../steps/warning/names";

export interface LastNode {
  machine: Machine;
  /** Absent if its host is a secret, or may be one. */
  publicHost?: string;
  /** With which `prepare` last succeeded. An offline node has none. */
  request?: PrepareRequest;
  /** `converge` has succeeded since, so the node has what the request says. */
  isApplied: boolean;
  /** It had a Node when the component last settled. */
  isMember: boolean;
  /** A run that gave its name to another machine failed before it had dealt with the old one. */
  isBeingReplaced?: boolean;
  /** The `cluster.keys` that its pool last followed. */
  followedKeys?: string;
}

export interface LastComponent {
  title: string;
  role: Role;
  claim: string;
  nodes: Map<string, LastNode>;
  wipe: boolean;
  /** It has `retainOnDelete`. */
  isRetained: boolean;
  /** Secret. What `settle` printed. */
  settlement?: string;
  /** Secret. The step `keys`, which the first release lacks. */
  keys?: StepOutputs;
}

export interface StepOutputs {
  stdin?: string;
  stdout?: string;
  isRetained?: boolean;
  environment?: Record<string, string>;
}

const CLAIM_URN = /^(.*pulumi-kubeadm:index:(ControlPlane|WorkerPool))\$command:local:Command::(.*)\/claim$/s;

function preparedNode(prepare: StepOutputs, converge: StepOutputs | undefined): Omit<LastNode, "isMember"> {
  const request = readPrepareRequest(prepare.stdin as string);
  const { node } = request.plan;
  const { stamp } = readAnswer({ stamp: requiredText }, prepare.stdout ?? "");
  const isPublic = prepare.environment?.SETTINGS?.split("\n").includes(`# host: ${node.host}`);
  return {
    machine: { host: node.host, ssh: node.ssh, id: node.id },
    publicHost: isPublic ? node.host : undefined,
    request,
    isApplied: converge?.stdin?.includes(`STAMP='${stamp}'`) ?? false,
  };
}

export function lastKeysRequest(keys: StepOutputs | undefined): KeysRequest | undefined {
  return keys?.stdin ? JSON.parse(decompress(keys.stdin)) : undefined;
}

/** `state` has each resource's outputs by its URN. */
export function lastComponents(state: Record<string, StepOutputs>): LastComponent[] {
  return Object.entries(state).flatMap(([urn, claim]): LastComponent[] => {
    const [, parent, kind, name] = CLAIM_URN.exec(urn) ?? [];
    const child = (type: string, step: string): StepOutputs | undefined => state[`${parent}$${type}::${name}/${step}`];
    const local = (step: string): StepOutputs | undefined => child("command:local:Command", step);
    const remote = (step: string): StepOutputs | undefined => child("command:remote:Command", step);
    const memory = parent && local("roster")?.stdout;
    if (!memory) return [];

    const { listed, departures } = decodeMemory<Roster>(memory);
    const settlement = remote("settle")?.stdout;
    const members = new Set(readAnswer(SETTLEMENT, settlement ?? "").node.map((row) => row.name));
    const released = local("release-replaced")?.stdout;
    const handledUntil = released ? decodeMemory<ReleaseMemory>(released).nextSerial : 0;
    const replaced = new Set(
      departures.filter(({ serial, removed }) => serial >= handledUntil && !removed).map(({ name }) => name),
    );
    const keys = local("keys");
    const followedKeys = lastKeysRequest(keys)?.pool?.signing.keys;
    const nodes = new Map<string, LastNode>();
    // A run that failed has put its removals on the roster, but those nodes still have their steps.
    for (const node of [...Object.keys(listed), ...departures.map((departure) => departure.name)]) {
      const [prepare, machine] = [local(`${node}/prepare`), listed[node]];
      const isMember = members.has(node);
      if (prepare)
        nodes.set(node, {
          ...preparedNode(prepare, remote(`${node}/converge`)),
          isMember,
          isBeingReplaced: replaced.has(node),
          followedKeys,
        });
      else if (machine) nodes.set(node, { machine, isApplied: false, isMember });
    }
    const spares = [...nodes.values()].some(({ request }) => request && !wipesMachines(request.plan.args));
    return [
      {
        title: `${kind} "${name}"`,
        role: kind === "WorkerPool" ? "worker" : "control-plane",
        claim: JSON.parse(claim.stdout as string).claim,
        nodes,
        wipe: !spares,
        isRetained: child(WARNING_TYPE, WARNING_NAMES.keeps)?.isRetained === true,
        settlement,
        keys,
      },
    ];
  });
}
