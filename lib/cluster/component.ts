// The part of the step graph that both roles share. docs/architecture.md has the whole of it.
import type { local, remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import type { NodeArgs, NodeGroupArgs } from "./args/node";
import { cleanSsh, REBOOT_DIAL_ERROR_LIMIT } from "../ssh/login";
import { type Facts, type FactsByName, parseFacts, twinProblems } from "./steps/prepare/facts";
import { byName, predecessors } from "./plan/lanes";
import { type GroupPlan, type NodePlan, nodePlan, type Role } from "./plan/plan";
import { UNKNOWN } from "../validation/problems";
import type { NodeSpec } from "./args/resolved";
import { departuresOf } from "./steps/roster/memory";
import type { PrepareRequest, ReleaseRequest } from "./records/prepare-request";
import { type Admission, admitInput, parseAdmission } from "./steps/admit/program";
import { adoptionProblems } from "./adoption/node";
import type { ListedNode, Membership } from "./membership/membership";
import { resumeInput } from "./node/installed-program";
import type { Ownership } from "./steps/prepare/program";
import { parseSettlement, removeInput, type Settlement, settleInput, warningsOf } from "./steps/settle/program";
import type { WhenChecked } from "./validate/when-checked";
import { known, refusal } from "../pulumi/checked-arguments";
import { claimStep, guardStep, type RosterStep } from "./commands/from-state";
import { recordPlans } from "./steps/roster/resource";
import { type RemoteStepArgs, remoteStep, type Target } from "./commands/remote";
import { prepareStep, releaseStep } from "./commands/from-package";
import { failIfSkipped, printedBy } from "../pulumi/skipped-resources";
import { summarize, withoutSecrets } from "./steps/prepare/summary";

export interface NodeGroupOptions {
  parent: pulumi.ComponentResource;
  name: string;
  role: Role;
  /** As messages name it. */
  component: string;
  args: NodeGroupArgs;
  whenChecked: WhenChecked;
  /** Resolves only once the arguments have been checked. */
  group: pulumi.Output<GroupPlan>;
  /** The arguments that previews show, beside each node's own. */
  shown: object;
  maxUnavailable: number;
}

/** The control-plane node on which `admit` and `settle` run. */
export interface Member extends Target {
  name: string;
  clusterId: string;
}

export interface PreparedNode {
  name: string;
  plan: pulumi.Output<NodePlan>;
  target: pulumi.Output<Target>;
  facts: pulumi.Output<Facts>;
}

function factsOf(nodes: ListedNode[]): FactsByName {
  return Object.fromEntries(nodes.map((node) => [node.plan.name, node.facts]));
}

export class NodeGroup {
  readonly offline: string[];
  readonly nodes: PreparedNode[];
  readonly ownership: pulumi.Output<Ownership>;
  readonly roster: RosterStep;
  /** Resolves when every machine has passed its checks. */
  readonly facts: pulumi.Output<FactsByName>;
  private readonly listed: pulumi.Output<ListedNode[]>;

  constructor(
    private readonly options: NodeGroupOptions,
    peers: pulumi.Input<string[]> = [],
  ) {
    const { args, name, parent, group } = options;
    const names = byName(Object.keys(args.nodes));
    this.offline = names.filter((node) => args.nodes[node]?.offline);
    const plans = new Map(names.map((node) => [node, this.plan(node)]));
    // The command plugin would refuse a step whose machine could not be made, in words that name no cause.
    const hosts = pulumi.all(names.map((node) => args.nodes[node]?.host));
    void failIfSkipped(hosts.apply(String), parent, options.component);
    const defaultOwner = `${pulumi.getProject()}/${pulumi.getStack()}/${name}`;
    const claim = claimStep(this.childName("claim"), defaultOwner, { parent });
    this.ownership = pulumi
      .all([claim, group])
      .apply(([first, { args }]) => ({ claim: first.claim, owner: args.owner ?? first.defaultOwner }));
    const { roster, requestOf } = recordPlans(
      this.childName("roster"),
      { role: options.role, wipe: args.wipe ?? true, ownership: this.ownership, plans, peers },
      { parent },
    );
    this.roster = roster;
    const shown = group.apply(() => withoutSecrets(options.shown));
    this.nodes = [...plans]
      .filter(([node]) => !this.offline.includes(node))
      .map(([node, plan]) => this.prepare(node, plan, requestOf(node), shown));
    this.listed = pulumi.output(this.nodes.map(({ plan, facts }) => ({ plan, facts }))).apply((listed) => {
      const nodes = listed as ListedNode[];
      const problems = [...twinProblems(factsOf(nodes)), ...adoptionProblems(nodes)];
      return problems.length > 0 ? this.refusal(problems.join("\n")) : Promise.resolve(nodes);
    });
    this.facts = this.listed.apply(factsOf);
  }

  /** Names in state. A slash, which no Node's name has, keeps them apart. */
  childName(...parts: string[]): string {
    return [this.options.name, ...parts].join("/");
  }

  refusal(message: string): Promise<never> {
    return refusal(this.options.parent, `${this.options.component}: ${message}`);
  }

  step(parts: string[], args: RemoteStepArgs, opts: pulumi.CustomResourceOptions = {}): remote.Command {
    return remoteStep(this.childName(...parts), args, { ...opts, parent: this.options.parent });
  }

  /** Made before anything joins. `withDelete` are the component's other steps that have a delete. */
  guard(withDelete: pulumi.Resource[] = []): pulumi.Resource {
    const { component, parent } = this.options;
    return guardStep(this.childName("guard"), component, { parent, dependsOn: [this.roster.resource, ...withDelete] });
  }

  /** `admit`, and the removal and wipe of the machines whose names go to others. */
  admit(
    member: pulumi.Output<Member>,
    after: pulumi.Resource[],
    deletedWith?: pulumi.Output<string>,
  ): { admission: pulumi.Output<Admission>; done: pulumi.Resource } {
    const inputs = pulumi.all([this.membership(member), deletedWith]);
    const stdin = inputs.apply((given) => admitInput("admit", ...given));
    const step = this.step(["admit"], { target: member, stdin }, { dependsOn: after });
    const admission = printedBy(step).apply(parseAdmission);
    const removal = pulumi
      .all([inputs, admission])
      .apply(([given, { replaced }]) => (replaced.length > 0 ? admitInput("replace", ...given) : undefined));
    return { admission, done: this.release("replaced", { member, removal, keep: admission.keep }) };
  }

  /** One step on each node, in lanes, after the steps in `after`. Returns the last step of each node. */
  inLanes(
    { lanes, after, first = [] }: { lanes: number; after: pulumi.Resource[]; first?: pulumi.Input<string[]> },
    make: (node: PreparedNode, after: Promise<pulumi.Resource[]>) => pulumi.Resource,
  ): pulumi.Resource[] {
    const names = this.nodes.map((node) => node.name);
    const order = known(first).then(
      (given) => predecessors(names, lanes, given === UNKNOWN ? [] : (given as string[])),
      () => predecessors(names, lanes),
    );
    const made = new Map<string | undefined, pulumi.Resource>();
    for (const node of this.nodes) {
      const waitsFor = order.then((before) => {
        const previous = made.get(before.get(node.name));
        return previous ? [previous] : after;
      });
      made.set(node.name, make(node, waitsFor));
    }
    return [...made.values()];
  }

  /** A reboot ends `converge`'s connection, so a component with maintenance dials each node once more. */
  converge(
    { name, target, facts }: PreparedNode,
    stdin: pulumi.Input<string>,
    after: Promise<pulumi.Resource[]>,
  ): pulumi.Resource {
    const converge = this.step([name, "converge"], { target, stdin }, { dependsOn: after });
    if (this.options.args.maintenance === undefined) return converge;
    const patient = target.apply(({ host, ssh }) => ({
      host,
      ssh: { ...ssh, dialErrorLimit: REBOOT_DIAL_ERROR_LIMIT },
    }));
    return this.step(
      [name, "resume"],
      { target: patient, stdin: facts.apply((known) => resumeInput(name, known)) },
      { dependsOn: converge },
    );
  }

  /** `settle`, and the removal and wipe of the machines that are no longer listed. `printed` waits for all of it. */
  settle(
    member: pulumi.Output<Member>,
    admission: pulumi.Output<Admission>,
    after: pulumi.Resource[],
  ): { done: pulumi.Resource; printed: pulumi.Output<string>; settlement: pulumi.Output<Settlement> } {
    const membership = this.membership(member);
    const stdin = pulumi
      .all([membership, admission])
      .apply(([membership, { stamp }]) => settleInput(membership, stamp, new Date()));
    const step = this.step(["settle"], { target: member, stdin }, { dependsOn: after });
    const settled = printedBy(step).apply(parseSettlement);
    const removal = pulumi
      .all([membership, settled])
      .apply(([membership, { leaving }]) => (leaving.length > 0 ? removeInput(membership) : undefined));
    const done = this.release("departed", { member, removal, keep: settled.keep });
    void failIfSkipped(done.stdout, this.options.parent, this.options.component);
    const printed = pulumi.all([printedBy(step), done.urn]).apply(([stdout]) => stdout);
    const settlement = pulumi.unsecret(printed.apply(parseSettlement));
    settlement.apply((found) => {
      for (const warning of warningsOf(found)) pulumi.log.warn(warning, this.options.parent);
    });
    return { done, printed, settlement };
  }

  private plan(name: string): pulumi.Output<NodePlan> {
    const { group, args, whenChecked } = this.options;
    return pulumi
      .all([group, whenChecked(args.nodes[name] as NodeArgs)])
      .apply(([plan, node]) => nodePlan(plan, name, node as NodeSpec));
  }

  private prepare(
    name: string,
    plan: pulumi.Output<NodePlan>,
    request: pulumi.Output<PrepareRequest>,
    shown: pulumi.Output<unknown>,
  ): PreparedNode {
    const target = plan.apply(({ node, args }) => ({
      host: node.host,
      ssh: node.ssh,
      timeoutFactor: args.timeoutFactor,
    }));
    const summary = pulumi.unsecret(
      shown.apply((shared) => withoutSecrets(this.options.args.nodes[name]).apply((own) => summarize(shared, own))),
    );
    const opts = { parent: this.options.parent, dependsOn: this.roster.resource };
    const step = prepareStep(this.childName(name, "prepare"), request, summary, opts);
    return { name, plan, target, facts: printedBy(step).apply(parseFacts) };
  }

  membership(member: pulumi.Output<Member>): pulumi.Output<Membership> {
    const { component, group, maxUnavailable } = this.options;
    return pulumi
      .all([group, this.ownership, member, this.listed, this.roster.memory.revision])
      .apply(([group, ownership, { name, clusterId }, nodes, revision]) => ({
        ...ownership,
        component,
        group,
        clusterId,
        member: name,
        nodes,
        offline: this.offline,
        maxUnavailable,
        revision,
      }));
  }

  /** `removal` is the input of the step that drains and takes out nodes on `member`, if there are any. */
  private release(
    which: "replaced" | "departed",
    ledger: {
      member: pulumi.Output<Member>;
      removal: pulumi.Output<string | undefined>;
      keep: pulumi.Output<string[]>;
    },
  ): local.Command {
    const { args, parent } = this.options;
    const request = pulumi
      .all([this.ownership, this.roster.memory.apply(departuresOf), this.facts, pulumi.output(ledger)])
      .apply(([{ claim }, departures, facts, { member, removal: stdin, keep }]): ReleaseRequest => {
        const nonces = Object.fromEntries(Object.entries(facts).map(([name, { nonce }]) => [name, nonce]));
        const { name, host, ssh, timeoutFactor } = member;
        const removal =
          stdin === undefined ? undefined : { member: { name, host, ssh: cleanSsh(ssh), timeoutFactor }, stdin };
        const wipe = args.wipe ?? true;
        return { step: "release", which, claim, wipe, departures, nonces, keep: keep.toSorted(), removal };
      });
    return releaseStep(this.childName(`release-${which}`), request, { parent }).resource;
  }
}
