// `guard` keeps the steps that have a delete from being deleted unless their component is deleted too. run.ts says how.

import type { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { knownValue } from "../../../pulumi/checked-arguments";
import { stateCommand } from "../../commands/from-state";
import type { NodeComponent } from "../../component";
import type { GuardRequest } from "./run";

/** It must exist before anything joins. `protects` are the component's steps that have a delete. */
export function guardStep(component: NodeComponent, { protects }: { protects: pulumi.Resource[] }): local.Command {
  // As an Output, the URN would make the guard wait for all of the component's children, itself included.
  const request = knownValue(component.resource.urn).then((urn): GuardRequest => {
    return { component: component.title, urn: urn as string };
  });
  return stateCommand(component, "guard", {
    phases: ["create", "update", "delete"],
    bundle: "guard.js",
    input: pulumi.output(request),
    after: protects,
    deletedWith: component.resource,
  });
}
