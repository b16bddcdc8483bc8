// The third of three kinds of step: a local command without a delete, which runs ../local/from-package.ts from the
// installed package. State then holds only its request, and not the scripts and files that are made from it.
// It reaches machines through OpenSSH, so Ctrl-C ends its connections.

import { createHash } from "node:crypto";
import { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { withoutStackTraces } from "../../pulumi/internals/sdk";
import { compress } from "../../text/compress";
import { orderedJson } from "../../text/order";
import type { After, NodeComponent } from "../component";
import { childName } from "../component";
import type { PackageRequest } from "../local/from-package";
import type { ClaimStep } from "../steps/claim/resource";

export function requestDigest(request: PackageRequest): string {
  return createHash("sha256").update(orderedJson(request)).digest("base64url").slice(0, 6);
}

export interface PackageCommandArgs extends After {
  /** `create` is only for people to read. */
  command: local.CommandArgs;
  request: pulumi.Output<PackageRequest>;
  claim: ClaimStep;
}

export function packageCommand(
  component: NodeComponent,
  nameParts: string[],
  { command, request, claim, after }: PackageCommandArgs,
): local.Command {
  const args = {
    ...command,
    interpreter: claim.packageInterpreter,
    stdin: pulumi.secret(request.apply((resolved) => compress(orderedJson(resolved)))),
    logging: "stderr",
  } as const;
  const opts = { parent: component.resource, dependsOn: after, additionalSecretOutputs: ["stdout", "stderr"] };
  return withoutStackTraces(() => new local.Command(childName(component, ...nameParts), args, opts));
}
