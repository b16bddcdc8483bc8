// The steps that run on the operator's machine from the installed package. Their logic is in ../runner.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { cleanSsh } from "../../ssh/login";
import type { NodePlan } from "../plan/plan";
import { isMap } from "../../validation/problems";
import { decodeMemory } from "../records/memory";
import { builtFile } from "../../package-files";
import type { JoinRequest, PrepareRequest, ReleaseRequest, ReleaseResult, Request } from "../records/prepare-request";
import type { Ownership } from "../steps/prepare/program";
import { compress } from "../shell/program";
import { runnerPath } from "./package-link";
import { printedBy } from "../../pulumi/skipped-resources";
import { untraced } from "../../pulumi/internals";

type Options = pulumi.CustomResourceOptions;

/** Of the runner and the scripts, so that a version which changes them prepares every machine again. */
const RUNNER_DIGEST = readFileSync(builtFile("digest"), "utf8");

/** With keys in order, so that the order in a program makes no diff. */
function requestText(request: Request): string {
  return JSON.stringify(request, (_key, value) =>
    isMap(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}

export function requestDigest(request: Request): string {
  return createHash("sha256").update(requestText(request)).digest("base64url").slice(0, 6);
}

/** `create` is only for people to read. */
function runnerStep(
  name: string,
  args: local.CommandArgs,
  request: pulumi.Output<Request>,
  opts: Options,
): local.Command {
  return untraced(
    () =>
      new local.Command(
        name,
        {
          ...args,
          interpreter: ["node", runnerPath()],
          stdin: pulumi.secret(request.apply((resolved) => compress(requestText(resolved)))),
          logging: "stderr",
        },
        { ...opts, additionalSecretOutputs: ["stdout", "stderr"] },
      ),
  );
}

export function prepareRequest(plan: NodePlan, ownership: Ownership, peers: string[]): PrepareRequest {
  // The plan's node has the first six already.
  const { ssh, kubelet, labels, annotations, taints, files, controlPlaneSsh, ...args } = plan.args;
  const node = { ...plan.node, ssh: cleanSsh(plan.node.ssh) };
  return {
    step: "prepare",
    version: 1,
    ...ownership,
    plan: { ...plan, args, node },
    lookAgain: [RUNNER_DIGEST, ...peers],
  };
}

/** `summary` shows a preview what has changed, and is never secret. As the command, it would stand before every error. */
export function prepareStep(
  name: string,
  request: pulumi.Output<PrepareRequest>,
  summary: pulumi.Output<string>,
  opts: Options,
): local.Command {
  const args = { create: "prepare", environment: { SETTINGS: summary }, addPreviousOutputInEnv: false };
  return runnerStep(name, args, request, opts);
}

export function joinStep(name: string, request: pulumi.Output<JoinRequest>, opts: Options): local.Command {
  return runnerStep(name, { create: "join" }, request, opts);
}

/** Takes out and wipes the machines that have left. `warnings` holds those made in this run, which are logged here. */
export function releaseStep(
  name: string,
  request: pulumi.Output<ReleaseRequest>,
  opts: Options,
): { resource: local.Command; warnings: pulumi.Output<string[]> } {
  const resource = runnerStep(name, { create: "release" }, request, opts);
  const warnings = pulumi.unsecret(printedBy(resource)).apply(async (stdout) => {
    const result = decodeMemory<ReleaseResult>(stdout);
    const fresh = result.madeAt >= performance.timeOrigin ? result.warnings : [];
    await Promise.all(fresh.map((warning) => pulumi.log.warn(warning, resource)));
    return fresh;
  });
  return { resource, warnings };
}
