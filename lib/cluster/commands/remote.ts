import { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { connection } from "../../ssh/login";
import type { SshSpec } from "../args/resolved";
import { RUN_STDIN } from "../shell/program";
import { untraced } from "../../pulumi/internals";

export interface Target {
  host: string;
  ssh?: SshSpec;
  timeoutFactor?: number;
}

export interface RemoteStepArgs {
  target: pulumi.Output<Target>;
  stdin: pulumi.Input<string>;
}

/** Every input of a remote step, for `ignoreChanges`. */
export const REMOTE_STEP_INPUTS = ["connection", "create", "stdin", "logging", "addPreviousOutputInEnv"];

/** A script on a machine. It has no `delete` and no `triggers`: it is only ever created or run again. */
export function remoteStep(name: string, args: RemoteStepArgs, opts: pulumi.CustomResourceOptions): remote.Command {
  return untraced(
    () =>
      new remote.Command(
        name,
        {
          connection: args.target.apply(({ host, ssh }) => connection(host, ssh)),
          create: RUN_STDIN,
          stdin: pulumi.secret(args.stdin),
          logging: "stderr",
          addPreviousOutputInEnv: false,
        },
        { ...opts, additionalSecretOutputs: ["stdout", "stderr"] },
      ),
  );
}
