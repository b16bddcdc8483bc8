// The second of three kinds of step: a local command with a delete. Pulumi runs a delete from state alone, perhaps
// after the package has gone, so the command's whole program is bundled into its stdin.

import { readFileSync } from "node:fs";
import { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { builtFile } from "../../package-files";
import { withoutStackTraces } from "../../pulumi/internals/sdk";
import { compress } from "../../text/compress";
import { orderedJson } from "../../text/order";
import type { After, NodeComponent } from "../component";
import { childName } from "../component";
import type { StateRequest } from "../local/from-state";
import type { Phase } from "../local/process";
import { pack } from "../records/memory";

/** For `node -e`. The program and its input come on stdin. The command, which stands before every error, is only the phase. */
export const STATE_LOADER = `require("stream/consumers").text(process.stdin).then(t=>{const s=JSON.parse(require("zlib").gunzipSync(Buffer.from(t,"base64"))),m={};Function("require","module",s.program)(require,m);m.exports.main(process.argv[1],s.input)})`;

export interface StateCommandArgs extends After {
  /** Those in which the program runs. */
  phases: Phase[];
  /** A file of dist/. */
  bundle: string;
  input: pulumi.Output<unknown>;
  /** Pulumi skips the delete when it deletes this resource too. */
  deletedWith?: pulumi.Resource;
}

export function stateCommand(
  component: NodeComponent,
  step: string,
  { phases, bundle, input, after, deletedWith }: StateCommandArgs,
): local.Command {
  const program = readFileSync(builtFile(bundle), "utf8");
  const args = {
    ...Object.fromEntries(phases.map((phase) => [phase, phase])),
    interpreter: ["node", "-e", STATE_LOADER],
    stdin: pulumi.secret(input.apply((input) => compress(JSON.stringify({ program, input })))),
    logging: "stderr" as const,
  };
  const opts = {
    parent: component.resource,
    dependsOn: after,
    deletedWith,
    additionalSecretOutputs: ["stdout", "stderr"],
  };
  return withoutStackTraces(() => new local.Command(childName(component, step), args, opts));
}

/** The bundle and the input of a step that ../local/from-state.ts carries out. */
export function asStateRequest(request: pulumi.Output<StateRequest>): Pick<StateCommandArgs, "bundle" | "input"> {
  return { bundle: "from-state.js", input: request.apply((known) => pack(JSON.parse(orderedJson(known)))) };
}
