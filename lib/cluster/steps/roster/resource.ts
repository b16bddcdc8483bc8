// `roster` records who is listed, who has left, and the settings that each node has had. Its delete wipes the machines.
import type { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { knownValue } from "../../../pulumi/checked-arguments";
import { outputsInState } from "../../../pulumi/internals/sdk";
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
import type { Roster } from "../../records/roster";
import { keptScripts } from "../../shell/scripts";
import { WIPE } from "../../wipe/program";
import type { ClaimStep } from "../claim/resource";
import { historyAfter } from "./history";
import type { RosterRequest } from "./run";

export interface RosterStep {
  resource: local.Command;
  /** Secret. */
  memory: pulumi.Output<Roster>;
  /** A node's request to `prepare`, once the roster has its settings on record. history.ts says why that comes first. */
  prepareRequestOf(node: string): pulumi.Output<PrepareRequest>;
}

interface DigestedRequest {
  request: PrepareRequest;
  digest: string;
}

function digestedRequest(plan: NodePlan, ownership: Ownership, peers: string[]): DigestedRequest {
  // The node's own settings have these of its component merged into them, and only other steps use the last two.
  const { ssh, kubelet, labels, annotations, taints, files, controlPlaneSsh, deletionProtection, ...args } = plan.args;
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

function rosterRequest(component: NodeComponent, ownership: Ownership, nodes: DigestedRequest[]): RosterRequest {
  const byName = sortedByKey(Object.fromEntries(nodes.map((node) => [node.request.plan.name, node])));
  return {
    step: "roster",
    ...ownership,
    role: component.role,
    wipe: wipesMachines(component.args),
    machines: mapValues(byName, ({ request: { plan } }) => {
      return { ...targetOf(nodeTarget(plan)), offline: plan.node.offline, id: plan.node.id };
    }),
    digests: mapValues(byName, ({ digest }) => digest),
    remote: keptScripts(WIPE),
  };
}

/**
 * The roster with its history. A preview does not know what a changed roster will print, and would show every node as
 * changed. So it takes the roster that the last run left. Only what the preview shows rests on that.
 */
async function rosterForHistory(resource: local.Command, memory: pulumi.Output<Roster>): Promise<Roster> {
  const now = await knownValue(memory.apply(({ history }) => ({ history })));
  if (now !== UNKNOWN || !pulumi.runtime.isDryRun()) return now as Roster;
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
  const withHistory = rosterForHistory(resource, memory).catch(() => undefined);
  const prepareRequestOf = (node: string): pulumi.Output<PrepareRequest> =>
    (requests.get(node) as pulumi.Output<DigestedRequest>).apply(async ({ request, digest }) => {
      const roster = await withHistory;
      return { ...request, returnedIn: roster?.history && historyAfter(roster, node, digest).returnedIn };
    });
  return { resource, memory, prepareRequestOf };
}
