// `roster` records who is listed, who has left, and the settings that each node has had. Its delete wipes the machines.
import type { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { knownValue } from "../../../pulumi/checked-arguments";
import { outputsInState, UNKNOWN_TO_PULUMI } from "../../../pulumi/internals/sdk";
import { printedBy } from "../../../pulumi/skipped-resources";
import { cleanSsh } from "../../../ssh/login";
import { targetOf } from "../../../ssh/target";
import { mapValues, sortedByKey } from "../../../text/order";
import { UNKNOWN } from "../../../validation/values";
import { requestDigest } from "../../commands/from-package";
import { asStateRequest, stateCommand } from "../../commands/from-state";
import { PACKAGE_DIGEST } from "../../commands/package-link";
import type { NodeComponent } from "../../component";
import type { NodePlan } from "../../plan/plan";
import { nodeTarget, wipesMachines } from "../../plan/plan";
import { decodeMemory } from "../../records/memory";
import type { Ownership, PrepareRequest } from "../../records/prepare-request";
import type { Machine, Roster } from "../../records/roster";
import { keptScripts } from "../../shell/scripts";
import { WIPE } from "../../wipe/program";
import type { ClaimStep } from "../claim/resource";
import { historyAfter } from "./history";
import { bastionKeyIn, lacksHostKey, pinnedByRoster, remembersHostKeys } from "./host-keys";
import type { RosterRequest } from "./run";

export interface RosterStep {
  resource: local.Command;
  /** Secret. */
  memory: pulumi.Output<Roster>;
  /** A node's request to `prepare`, once the roster has its settings on record. history.ts says why that comes first. */
  prepareRequestOf(node: string): pulumi.Output<PrepareRequest>;
  /** A node's plan, whose login has the host keys that the roster remembers. */
  pinnedPlanOf(node: string): pulumi.Output<NodePlan>;
  bastionKeyOf(bastion: { host: string; port?: number }): Promise<string | undefined>;
}

interface DigestedRequest {
  request: PrepareRequest;
  digest: string;
}

function digestedRequest(plan: NodePlan, ownership: Ownership, peers: string[]): DigestedRequest {
  // The node's own settings have these of its component merged into them, and only other steps use the last two.
  const { ssh, knownHosts, kubelet, labels, annotations, taints, files, controlPlaneSsh, deletionProtection, ...args } =
    plan.args;
  const node = { ...plan.node, ssh: cleanSsh(plan.node.ssh) };
  const lookAgain = [PACKAGE_DIGEST, ...peers];
  const request: PrepareRequest = {
    step: "prepare",
    version: 1,
    ...ownership,
    plan: { ...plan, args, node },
    lookAgain,
  };
  return { request, digest: requestDigest(request) };
}

function machineOf(plan: NodePlan): Machine {
  return { ...targetOf(nodeTarget(plan)), offline: plan.node.offline, id: plan.node.id };
}

/** A preview does not know the key of a machine that the roster has yet to meet. */
function pinnedPlan(plan: NodePlan, roster: Roster | undefined): NodePlan | undefined {
  if (!roster || !remembersHostKeys(roster, plan.args.rememberHostKeys)) return plan;
  const machine = pinnedByRoster(roster, plan.name, machineOf(plan));
  if (lacksHostKey(machine) && pulumi.runtime.isDryRun()) return undefined;
  return { ...plan, node: { ...plan.node, ssh: machine.ssh } };
}

function rosterRequest(component: NodeComponent, ownership: Ownership, nodes: DigestedRequest[]): RosterRequest {
  const byName = sortedByKey(Object.fromEntries(nodes.map((node) => [node.request.plan.name, node])));
  return {
    step: "roster",
    ...ownership,
    role: component.role,
    wipe: wipesMachines(component.args),
    rememberHostKeys: nodes[0]?.request.plan.args.rememberHostKeys,
    machines: mapValues(byName, ({ request }) => machineOf(request.plan)),
    digests: mapValues(byName, ({ digest }) => digest),
    remote: keptScripts(WIPE),
  };
}

/**
 * The roster, for its history and host keys. A preview does not know what a changed roster will print, and would show every node as
 * changed. So it takes the roster that the last run left. Only what the preview shows rests on that.
 */
async function latestRoster(resource: local.Command): Promise<Roster | undefined> {
  const printed = await knownValue(printedBy(resource));
  if (printed !== UNKNOWN) return decodeMemory<Roster>(printed as string);
  if (!pulumi.runtime.isDryRun()) return undefined;
  const [state, urn] = await Promise.all([outputsInState<{ stdout: string }>(), knownValue(resource.urn)]);
  return decodeMemory<Roster>((state[urn as string] as { stdout: string }).stdout);
}

/** A change to `peers` prepares every node again. */
export function rosterStep(component: NodeComponent, claim: ClaimStep, peers: pulumi.Input<string[]> = []): RosterStep {
  const requests = new Map(
    [...component.nodePlans].map(([name, plan]) => {
      return [name, pulumi.all([plan, claim.ownership, peers]).apply((inputs) => digestedRequest(...inputs))];
    }),
  );
  const request = pulumi
    .all([claim.ownership, pulumi.all([...requests.values()])])
    .apply(([ownership, nodes]) => rosterRequest(component, ownership, nodes as DigestedRequest[]));
  const resource = stateCommand(component, "roster", {
    phases: ["create", "delete"],
    ...asStateRequest(request),
    after: [],
  });
  const memory = printedBy(resource).apply((stdout) => decodeMemory<Roster>(stdout));

  // A first preview has no earlier roster, and any other failure reaches the program through the roster itself.
  const latest = latestRoster(resource).catch(() => undefined);
  const prepareRequestOf = (node: string): pulumi.Output<PrepareRequest> =>
    (requests.get(node) as pulumi.Output<DigestedRequest>).apply(async ({ request, digest }) => {
      const roster = await latest;
      const plan = pinnedPlan(request.plan, roster);
      const returnedIn = roster?.history && historyAfter(roster, node, digest).returnedIn;
      return plan ? { ...request, plan, returnedIn } : UNKNOWN_TO_PULUMI;
    });
  const pinnedPlanOf = (node: string): pulumi.Output<NodePlan> =>
    (component.nodePlans.get(node) as pulumi.Output<NodePlan>).apply(
      async (plan) => pinnedPlan(plan, await latest) ?? UNKNOWN_TO_PULUMI,
    );
  const bastionKeyOf: RosterStep["bastionKeyOf"] = (bastion) =>
    latest.then((roster) => roster && bastionKeyIn(roster, bastion));
  return { resource, memory, prepareRequestOf, pinnedPlanOf, bastionKeyOf };
}
