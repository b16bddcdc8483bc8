// The first of three kinds of step: a script that the command plugin runs on a machine over its own SSH connection.
// It has no delete, since a remote delete fails for ever once its host is gone. Ctrl-C does not reach it.

import { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { withoutStackTraces } from "../../pulumi/internals/sdk";
import { connection } from "../../ssh/login";
import type { Target } from "../../ssh/target";
import type { After, NodeComponent } from "../component";
import { childName } from "../component";
import { RUN_STDIN } from "../shell/variables";

export interface RemoteCommandArgs extends After {
  target: pulumi.Output<Target>;
  stdin: pulumi.Input<string>;
  /** Every later change to its inputs is ignored. */
  runsOnce?: boolean;
}

export function remoteCommand(
  component: NodeComponent,
  nameParts: string[],
  { target, stdin, after, runsOnce }: RemoteCommandArgs,
): remote.Command {
  const args = {
    connection: target.apply(({ host, ssh }) => connection(host, ssh)),
    create: RUN_STDIN,
    stdin: pulumi.secret(stdin),
    logging: "stderr",
    addPreviousOutputInEnv: false,
  } as const;
  const opts = {
    parent: component.resource,
    dependsOn: after,
    ignoreChanges: runsOnce ? Object.keys(args) : undefined,
    additionalSecretOutputs: ["stdout", "stderr"],
  };
  return withoutStackTraces(() => new remote.Command(childName(component, ...nameParts), args, opts));
}
