// `claim` makes a random claim and keeps it, with the default owner as first seen, for the life of the component.

import { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { refusal } from "../../../pulumi/checked-arguments";
import { withoutStackTraces } from "../../../pulumi/internals/sdk";
import { printedBy } from "../../../pulumi/skipped-resources";
import { linkPackage, packageInterpreter } from "../../commands/package-link";
import type { NodeComponent } from "../../component";
import { childName, componentRefusal } from "../../component";
import type { Ownership } from "../../records/prepare-request";

export interface ClaimStep {
  /** A preview knows it even where it does not know the owner. */
  claim: pulumi.Output<string>;
  ownership: pulumi.Output<Ownership>;
  /** For the component's steps that run from the installed package. Once it has resolved, they can find the package. */
  packageInterpreter: pulumi.Output<string[]>;
}

interface StoredClaim {
  version?: number;
  claim: string;
  defaultOwner: string;
}

const PROGRAM =
  'console.log(JSON.stringify({version:1,claim:require("crypto").randomBytes(16).toString("hex"),defaultOwner:JSON.parse(process.env.DEFAULT_OWNER)}))';

export function claimStep(component: NodeComponent): ClaimStep {
  const name = childName(component, "claim");
  const defaultOwner = `${pulumi.getProject()}/${pulumi.getStack()}/${component.name}`;
  const environment = { DEFAULT_OWNER: JSON.stringify(defaultOwner) };
  const args = { create: PROGRAM, interpreter: ["node", "-e"], environment, logging: "stderr" as const };
  const opts = { parent: component.resource, ignoreChanges: Object.keys(args) };
  const resource = withoutStackTraces(() => new local.Command(name, args, opts));

  const stored = pulumi.unsecret(printedBy(resource)).apply(async (stdout): Promise<StoredClaim> => {
    const printed: StoredClaim = JSON.parse(stdout);
    if ((printed.version ?? 1) === 1) return printed;
    return refusal(resource, `${name} has format ${printed.version}, and this version reads 1. Update the package.`);
  });
  return {
    claim: stored.claim,
    ownership: pulumi
      .all([stored, component.plan])
      .apply(([{ claim, defaultOwner }, { args }]) => ({ claim, owner: args.owner ?? defaultOwner })),
    packageInterpreter: stored.apply(async ({ claim }): Promise<string[]> => {
      const failure = pulumi.runtime.isDryRun() ? undefined : linkPackage(claim);
      return failure ? componentRefusal(component, failure) : packageInterpreter(claim);
    }),
  };
}
