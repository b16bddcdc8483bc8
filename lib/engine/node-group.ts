// The part of the step graph that both roles share. docs/architecture.md has the whole of it.
import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import type { NodeArgs, NodeGroupArgs } from "../model/args/node";
import { cleanSsh, REBOOT_DIAL_ERROR_LIMIT } from "../model/connection";
import { type Facts, type FactsByName, parseFacts, twinProblems } from "../model/facts";
import { byName, predecessors } from "../model/lanes";
import { type GroupPlan, type NodePlan, nodePlan } from "../model/node-plan";
import type { NodeSpec } from "../model/resolved";
import type { ReleaseRequest } from "../runner/requests";
import { type Admission, admitInput, parseAdmission } from "../steps/admit";
import { adoptionProblems } from "../steps/adoption";
import type { ListedNode, Membership } from "../steps/membership";
import { resumeInput } from "../steps/on-node";
import type { Ownership } from "../steps/prepare";
import { parseSettlement, type Settlement, settleInput } from "../steps/settle";
import type { WhenChecked } from "./arguments";
import { refusal } from "./known";
import { claimStep, rosterStep } from "./local-steps";
import { type RemoteStepArgs, remoteStep, type Target } from "./remote-step";
import { prepareRequest, prepareStep, releaseStep } from "./runner-steps";
import { summarize, withoutSecrets } from "./summary";

export interface NodeGroupOptions {
  parent: pulumi.ComponentResource;
  name: string;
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
  readonly roster: ReturnType<typeof rosterStep>;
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
    const defaultOwner = `${pulumi.getProject()}/${pulumi.getStack()}/${name}`;
    const claim = claimStep(this.childName("claim"), defaultOwner, { parent });
    this.ownership = pulumi
      .all([claim, group])
      .apply(([first, { args }]) => ({ claim: first.claim, owner: args.owner ?? first.defaultOwner }));
    const machines = pulumi
      .all([...plans.values()])
      .apply((all) =>
        Object.fromEntries(
          all.map(({ name, node }) => [
            name,
            { host: node.host, ssh: cleanSsh(node.ssh), offline: node.offline, id: node.id },
          ]),
        ),
      );
    this.roster = rosterStep(
      this.childName("roster"),
      { claim: this.ownership.claim, wipe: args.wipe ?? true, machines },
      { parent },
    );
    const shown = group.apply(() => withoutSecrets(options.shown));
    this.nodes = [...plans]
      .filter(([node]) => !this.offline.includes(node))
      .map(([node, plan]) => this.prepare(node, plan, shown, peers));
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

  /** `admit`, and the wipe of the machines whose names it has given to others. */
  admit(
    member: pulumi.Output<Member>,
    after: pulumi.Resource[],
    deletedWith?: pulumi.Output<string>,
  ): { admission: pulumi.Output<Admission>; done: pulumi.Resource } {
    const stdin = pulumi.all([this.membership(member), deletedWith]).apply((inputs) => admitInput(...inputs));
    const step = this.step(["admit"], { target: member, stdin }, { dependsOn: after });
    const admission = step.stdout.apply(parseAdmission);
    return { admission, done: this.release("replaced", admission.keep) };
  }

  /** One step on each node, in lanes. Returns the last step of each node. */
  inLanes(lanes: number, make: (node: PreparedNode, after: pulumi.Resource[]) => pulumi.Resource): pulumi.Resource[] {
    const before = predecessors(
      this.nodes.map((node) => node.name),
      lanes,
    );
    const made = new Map<string | undefined, pulumi.Resource>();
    for (const node of this.nodes) {
      const previous = made.get(before.get(node.name));
      made.set(node.name, make(node, previous ? [previous] : []));
    }
    return [...made.values()];
  }

  /** A reboot ends `converge`'s connection, so a component with maintenance dials each node once more. */
  converge(
    { name, target, facts }: PreparedNode,
    stdin: pulumi.Input<string>,
    after: pulumi.Resource[],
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

  /** `settle`, and the wipe of the machines that it has removed. */
  settle(
    member: pulumi.Output<Member>,
    admission: pulumi.Output<Admission>,
    after: pulumi.Resource[],
  ): { step: remote.Command; settlement: pulumi.Output<Settlement> } {
    const stdin = pulumi
      .all([this.membership(member), admission])
      .apply(([membership, { stamp }]) => settleInput(membership, stamp, new Date()));
    const step = this.step(["settle"], { target: member, stdin }, { dependsOn: after });
    const settlement = pulumi.unsecret(step.stdout.apply(parseSettlement));
    settlement.unhealthy.apply((names) => {
      if (names.length > 0)
        pulumi.log.warn(
          `${names.join(", ")}: not Ready when last seen. Mend it, mark it offline or unlist it.`,
          this.options.parent,
        );
    });
    this.release("departed", settlement.keep);
    return { step, settlement };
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
    shown: pulumi.Output<unknown>,
    peers: pulumi.Input<string[]>,
  ): PreparedNode {
    const target = plan.apply(({ node }) => ({ host: node.host, ssh: node.ssh }));
    const request = pulumi.all([plan, this.ownership, peers]).apply((inputs) => prepareRequest(...inputs));
    const summary = pulumi.unsecret(
      shown.apply((shared) => withoutSecrets(this.options.args.nodes[name]).apply((own) => summarize(shared, own))),
    );
    const opts = { parent: this.options.parent, dependsOn: this.roster.resource };
    const step = prepareStep(this.childName(name, "prepare"), request, summary, opts);
    return { name, plan, target, facts: step.stdout.apply(parseFacts) };
  }

  membership(member: pulumi.Output<Member>): pulumi.Output<Membership> {
    const { component, group, maxUnavailable } = this.options;
    return pulumi
      .all([group, this.ownership, member, this.listed])
      .apply(([group, ownership, { name, clusterId }, nodes]) => ({
        ...ownership,
        component,
        group,
        clusterId,
        member: name,
        nodes,
        offline: this.offline,
        maxUnavailable,
      }));
  }

  private release(which: "replaced" | "departed", keep: pulumi.Output<string[]>): pulumi.Resource {
    const { args, parent } = this.options;
    const request = pulumi
      .all([this.ownership, args.wipe ?? true, this.roster.departures, this.facts, keep])
      .apply(([{ claim }, wipe, departures, facts, keep]): ReleaseRequest => {
        const nonces = Object.fromEntries(Object.entries(facts).map(([name, { nonce }]) => [name, nonce]));
        return { step: "release", which, claim, wipe, departures, nonces, keep: keep.toSorted() };
      });
    return releaseStep(this.childName(`release-${which}`), request, { parent }).resource;
  }
}
