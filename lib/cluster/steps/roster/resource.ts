// Puts each node's settings on record in the roster before `prepare` gets them, so that it runs again for a node whose
// settings have gone back to earlier ones. operator/history.ts says why.
import * as pulumi from "@pulumi/pulumi";
import type { NodePlan, Role } from "../../plan/plan";
import { UNKNOWN } from "../../../validation/problems";
import { decodeMemory } from "../../records/memory";
import { historyAfter } from "./history";
import type { Roster } from "../../records/roster";
import type { PrepareRequest } from "../../records/prepare-request";
import type { Ownership } from "../prepare/program";
import { known } from "../../../pulumi/checked-arguments";
import { type RosterStep, rosterStep } from "../../commands/from-state";
import { prepareRequest, requestDigest } from "../../commands/from-package";

/** The roster as the last run left it, through a function of Pulumi's engine that is not documented. */
async function lastApplied(resource: pulumi.Resource): Promise<Roster | undefined> {
  try {
    const stackName = `${pulumi.getOrganization()}/${pulumi.getProject()}/${pulumi.getStack()}`;
    const { outputs } = await pulumi.runtime.invoke("pulumi:pulumi:readStackResourceOutputs", { stackName });
    return decodeMemory<Roster>(outputs[(await known(resource.urn)) as string].outputs.stdout);
  } catch {
    return undefined;
  }
}

/**
 * Gives, for a node and the digest of its settings, the roster's revision in which it returned to them.
 * A preview does not know what a changed roster will print, and would show every node as changed. So it works the answer
 * out from the last run's roster. Only what the preview shows rests on that.
 */
function returnsIn({ resource, memory }: RosterStep): (name: string, digest: string) => Promise<number | undefined> {
  const roster = known(memory.apply((whole) => ({ history: whole.history }))).then(async (now) =>
    now === UNKNOWN && pulumi.runtime.isDryRun() ? lastApplied(resource) : (now as Roster),
  );
  // A failure reaches the program through the roster itself.
  const settled = roster.catch(() => undefined);
  return async (name, digest) => {
    const found = await settled;
    return found?.history && historyAfter(found, name, digest).returnedIn;
  };
}

export interface Plans {
  role: Role;
  wipe: boolean;
  ownership: pulumi.Output<Ownership>;
  plans: Map<string, pulumi.Output<NodePlan>>;
  /** A change to these prepares every node again. */
  peers: pulumi.Input<string[]>;
}

interface Digested {
  request: PrepareRequest;
  digest: string;
}

function digested(inputs: Parameters<typeof prepareRequest>): Digested {
  const request = prepareRequest(...inputs);
  return { request, digest: requestDigest(request) };
}

/** Makes the roster. `requestOf` gives a node's request to `prepare`, once the roster has run. */
export function recordPlans(
  name: string,
  { role, wipe, ownership, plans, peers }: Plans,
  opts: pulumi.CustomResourceOptions,
): { roster: RosterStep; requestOf: (node: string) => pulumi.Output<PrepareRequest> } {
  const requests = new Map(
    [...plans].map(([node, plan]) => [node, pulumi.all([plan, ownership, peers]).apply(digested)]),
  );
  const all = pulumi.all([...requests.values()]) as pulumi.Output<Digested[]>;
  const byNode = <T>(take: (one: Digested) => T): pulumi.Output<Record<string, T>> =>
    all.apply((each) => Object.fromEntries(each.map((one) => [one.request.plan.name, take(one)])));
  const machines = byNode(({ request: { plan } }) => ({ ...plan.node, timeoutFactor: plan.args.timeoutFactor }));
  const digests = byNode(({ digest }) => digest);
  const roster = rosterStep(
    name,
    { claim: ownership.claim, owner: ownership.owner, role, wipe, machines, digests },
    opts,
  );
  const returnedIn = returnsIn(roster);
  const requestOf = (node: string): pulumi.Output<PrepareRequest> =>
    (requests.get(node) as pulumi.Output<Digested>).apply(async ({ request, digest }) => ({
      ...request,
      returnedIn: await returnedIn(node, digest),
    }));
  return { roster, requestOf };
}
