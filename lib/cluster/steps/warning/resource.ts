// A child that does nothing. `pulumi destroy` runs no program, so this one's name says in the list of resources what the
// deletion does. It also carries `deletionProtection`: Pulumi stops at it, before the steps whose deletes drain and wipe.

import * as pulumi from "@pulumi/pulumi";
import type { After, NodeComponent } from "../../component";
import { childName } from "../../component";
import { wipesMachines } from "../../plan/plan";
import { WARNING_NAMES, WARNING_TYPE } from "./names";

class Warning extends pulumi.ComponentResource {
  /** Its output tells a later preview what deleting the component would do. */
  constructor(name: string, isRetained: boolean, opts: pulumi.ComponentResourceOptions) {
    super(WARNING_TYPE, name, {}, opts);
    this.registerOutputs({ isRetained });
  }
}

export function warningStep(component: NodeComponent, { after }: After): pulumi.Resource {
  const { args, resource, isRetained } = component;
  const { wipes, keeps } = WARNING_NAMES;
  const [name, otherName] = wipesMachines(args) && !isRetained ? [wipes, keeps] : [keeps, wipes];
  return new Warning(childName(component, name), isRetained, {
    parent: resource,
    dependsOn: after,
    // A change to `wipe` renames it. A deletion would read as a wipe, and the protection would refuse it.
    aliases: [{ name: childName(component, otherName) }],
    protect: args.deletionProtection || undefined,
  });
}
