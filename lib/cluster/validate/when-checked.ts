import * as pulumi from "@pulumi/pulumi";
import { checkArguments } from "../../pulumi/checked-arguments";
import { describeProblems, type Problem } from "../../validation/problems";
import { otherComponentProblems } from "./other-components";
import { shapeProblems } from "./shape";

export interface ComponentCheck {
  resource: pulumi.Resource;
  kind: string;
  name: string;
  args: unknown;
  /** Stands for the cluster among the components of one program. */
  cluster: () => object;
  problems: (args: unknown) => Problem[];
}

export type WhenChecked = <T>(value: T) => pulumi.Output<pulumi.Unwrap<T>>;

/** Throws at once if no resources can be made from the arguments. */
export function requireShape(resource: pulumi.Resource, kind: string, name: string, args: unknown): void {
  const problems = shapeProblems(args);
  if (problems.length > 0) throw new pulumi.ResourceError(describeProblems(kind, name, problems), resource, true);
}

/**
 * Checks a component's arguments, and returns a function that holds a value back until they have passed.
 * The wait is a promise, not an Output, so it adds no dependency and makes nothing unknown or secret.
 */
export function afterCheck({ resource, kind, name, args, cluster, problems }: ComponentCheck): WhenChecked {
  const passed = checkArguments(resource, kind, name, args, (known) => {
    const own = problems(known);
    return own.length > 0 ? own : otherComponentProblems(`${kind} "${name}"`, cluster(), known);
  });
  return <T>(value: T) => pulumi.output(passed.then(() => value)) as pulumi.Output<pulumi.Unwrap<T>>;
}
