// `prepare` checks and marks each machine, stages all that it should have, and reports facts about it.
import * as pulumi from "@pulumi/pulumi";
import { printedBy } from "../../../pulumi/skipped-resources";
import type { Target } from "../../../ssh/target";
import { targetOf } from "../../../ssh/target";
import { adoptionProblems } from "../../adoption/node";
import { packageCommand } from "../../commands/from-package";
import type { NodeComponent } from "../../component";
import { componentRefusal } from "../../component";
import type { ListedNode } from "../../membership/membership";
import { nodeTarget } from "../../plan/plan";
import { readAnswer } from "../../shell/answer";
import type { ClaimStep } from "../claim/resource";
import type { RosterStep } from "../roster/resource";
import type { Facts, FactsByName } from "./facts";
import { FACTS, twinProblems } from "./facts";
import { maskSecrets, summarize } from "./summary";

export interface PreparedNode {
  name: string;
  target: pulumi.Output<Target>;
  facts: pulumi.Output<Facts>;
}

export interface PrepareSteps {
  /** Those that are not offline, in the order of their names. */
  nodes: PreparedNode[];
  /** These two resolve when every machine has passed its checks. */
  listed: pulumi.Output<ListedNode[]>;
  facts: pulumi.Output<FactsByName>;
}

function factsByName(nodes: ListedNode[]): FactsByName {
  return Object.fromEntries(nodes.map((node) => [node.plan.name, node.facts]));
}

/** One step for each node that is not offline. They run at once. */
export function prepareSteps(component: NodeComponent, claim: ClaimStep, roster: RosterStep): PrepareSteps {
  const sharedArgs = component.plan.apply(() => maskSecrets(component.previewedArgs));
  const online = [...component.nodePlans.keys()].filter((name) => !component.offline.includes(name));
  const nodes = online.map((name) => {
    const plan = roster.pinnedPlanOf(name);
    const summary = sharedArgs.apply((shared) =>
      maskSecrets(component.args.nodes[name]).apply((own) => summarize(shared, own)),
    );
    const step = packageCommand(component, [name, "prepare"], {
      // The summary shows a preview what has changed. As the command, it would stand before every error.
      command: {
        create: "prepare",
        environment: { SETTINGS: pulumi.unsecret(summary) },
        addPreviousOutputInEnv: false,
      },
      request: roster.prepareRequestOf(name),
      claim,
      after: [roster.resource],
    });
    const facts = printedBy(step).apply((stdout) => readAnswer(FACTS, stdout));
    return { name, plan, target: plan.apply((known) => targetOf(nodeTarget(known))), facts };
  });

  const listed = pulumi.output(nodes.map(({ plan, facts }) => ({ plan, facts }))).apply((resolved) => {
    const all = resolved as ListedNode[];
    const problems = [...twinProblems(factsByName(all)), ...adoptionProblems(all)];
    return problems.length > 0 ? componentRefusal(component, problems.join("\n")) : Promise.resolve(all);
  });
  return { nodes, listed, facts: listed.apply(factsByName) };
}
