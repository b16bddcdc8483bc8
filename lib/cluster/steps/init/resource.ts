// `init` makes the cluster, or finds that a listed machine already holds it. It runs once in a cluster's life.
import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { printedBy } from "../../../pulumi/skipped-resources";
import type { Target } from "../../../ssh/target";
import { remoteCommand } from "../../commands/remote";
import type { After, NodeComponent } from "../../component";
import { componentRefusal } from "../../component";
import { wishesOf } from "../../keys/wishes";
import type { Member } from "../../membership/membership";
import { installedInput } from "../../node/installed-program";
import { readAnswer } from "../../shell/answer";
import type { Facts } from "../prepare/facts";
import type { PrepareSteps } from "../prepare/resource";
import { chooseInitNode, chooseMember } from "./choice";
import type { Identity } from "./program";
import { IDENTITY_ANSWER, INIT } from "./program";

const NO_MEMBER =
  "none of the listed machines holds the cluster, and a second one is never made in its place. List at least one of its members: new machines join under new names, and the old ones can go in the same run or the next. If all are lost, bring the cluster back with: npx pulumi-kubeadm restore FILE. To start afresh, destroy the stack first.";

export interface InitStep {
  resource: remote.Command;
  identity: pulumi.Output<Identity>;
  /** The listed member on which this run's later steps work on the cluster. */
  member: pulumi.Output<Member>;
}

export function targetsByName({ nodes }: PrepareSteps): pulumi.Output<Record<string, Target>> {
  return pulumi.output(Object.fromEntries(nodes.map(({ name, target }) => [name, target])));
}

export function initStep(component: NodeComponent, prepared: PrepareSteps, { after }: After): InitStep {
  const targets = targetsByName(prepared);
  const chosen = pulumi.all([prepared.facts, targets, component.plan]).apply(([facts, targets, plan]) => {
    const name = chooseInitNode(facts);
    const stdin = installedInput(INIT, name, {
      ...(facts[name] as Facts),
      ...wishesOf(plan),
      offline: component.offline,
    });
    return { target: targets[name] as Target, stdin };
  });
  const resource = remoteCommand(component, ["init"], {
    target: chosen.target,
    stdin: chosen.stdin,
    after,
    runsOnce: true,
  });
  const identity = pulumi.unsecret(printedBy(resource)).apply((stdout) => readAnswer(IDENTITY_ANSWER, stdout));
  const member = pulumi
    .all([prepared.facts, targets, identity])
    .apply(async ([facts, targets, identity]): Promise<Member> => {
      const name = chooseMember(facts, identity);
      if (name === undefined) return componentRefusal(component, NO_MEMBER);
      return { ...(targets[name] as Target), name, clusterId: identity.cluster };
    });
  return { resource, identity, member };
}
