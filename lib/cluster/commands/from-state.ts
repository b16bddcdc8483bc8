// The steps on the operator's machine that work from state alone. The logic of all but `claim` is in ../operator.
import { readFileSync } from "node:fs";
import { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { decodeMemory, pack } from "../records/memory";
import {
  type GuardRequest,
  LOADER,
  type NoticeRequest,
  type Request,
  type RetireRequest,
  type Roster,
  type RosterRequest,
  type Target,
} from "../records/roster";
import { builtFile } from "../../package-files";
import { compress, RUN_STDIN } from "../shell/program";
import { retireProgram, wipeProgram } from "../wipe/program";
import { known, refusal } from "../../pulumi/checked-arguments";
import { printedBy } from "../../pulumi/skipped-resources";
import { untraced } from "../../pulumi/internals";

type Options = pulumi.CustomResourceOptions;
type Inputs<T> = { [K in keyof T]: pulumi.Input<T[K]> };
type ArgsOf<T> = Inputs<Omit<T, "step" | "remote">>;

const NODE = ["node", "-e"];
const NODE_WITH_LOADER = [...NODE, LOADER];
const CLAIM_PROGRAM =
  'console.log(JSON.stringify({version:1,claim:require("crypto").randomBytes(16).toString("hex"),defaultOwner:JSON.parse(process.env.DEFAULT_OWNER)}))';
const EVERY_PHASE = { create: "create", update: "update", delete: "delete" };

function bundledStep(
  name: string,
  commands: local.CommandArgs,
  { bundle, input }: { bundle: string; input: pulumi.Output<unknown> },
  opts: Options,
): local.Command {
  const program = readFileSync(builtFile(bundle), "utf8");
  const stdin = pulumi.secret(input.apply((input) => compress(JSON.stringify({ program, input }))));
  const args = { ...commands, interpreter: NODE_WITH_LOADER, stdin, logging: "stderr" } as const;
  return untraced(() => new local.Command(name, args, { ...opts, additionalSecretOutputs: ["stdout", "stderr"] }));
}

function operatorStep(
  name: string,
  commands: local.CommandArgs,
  request: pulumi.Output<Request>,
  opts: Options,
): local.Command {
  return bundledStep(name, commands, { bundle: "operator.js", input: request.apply(pack) }, opts);
}

export interface Claim {
  claim: string;
  defaultOwner: string;
}

/** Makes a random claim and keeps it, with the default owner as first seen, for the life of the component. */
export function claimStep(name: string, defaultOwner: pulumi.Input<string>, opts: Options): pulumi.Output<Claim> {
  const environment = { DEFAULT_OWNER: pulumi.jsonStringify(defaultOwner) };
  const args = { create: CLAIM_PROGRAM, interpreter: NODE, environment, logging: "stderr" } as const;
  const resource = untraced(() => new local.Command(name, args, { ...opts, ignoreChanges: Object.keys(args) }));
  return pulumi.unsecret(printedBy(resource)).apply(async (stdout) => {
    const printed: Claim & { version?: number } = JSON.parse(stdout);
    if ((printed.version ?? 1) !== 1)
      return refusal(resource, `${name} has format ${printed.version}, and this version reads 1. Update the package.`);
    return { claim: printed.claim, defaultOwner: printed.defaultOwner };
  });
}

export interface RosterStep {
  resource: local.Command;
  /** Secret. */
  memory: pulumi.Output<Roster>;
}

/** Records who is listed and who has left. Its delete wipes the machines. */
export function rosterStep(name: string, args: ArgsOf<RosterRequest>, opts: Options): RosterStep {
  const request = pulumi.output(args).apply(
    ({ machines, digests, ...rest }): Request => ({
      step: "roster",
      ...rest,
      machines: byName(machines, ({ host, ssh, offline, id, timeoutFactor }) => ({
        host,
        ssh,
        offline,
        id,
        timeoutFactor,
      })),
      digests: byName(digests, (digest) => digest),
      remote: { command: RUN_STDIN, text: wipeProgram() },
    }),
  );
  const resource = operatorStep(name, { create: "create", delete: "delete" }, request, opts);
  return { resource, memory: printedBy(resource).apply((stdout) => decodeMemory<Roster>(stdout)) };
}

/** When it is deleted, a control-plane member drains and removes the pool's Nodes. */
export function retireStep(name: string, args: ArgsOf<RetireRequest>, opts: Options): local.Command {
  const request = pulumi.output(args).apply(({ members, ...rest }): Request => {
    const remote = { command: RUN_STDIN, text: retireProgram() };
    return { step: "retire", ...rest, members: targetsOf(members), remote };
  });
  return operatorStep(name, EVERY_PHASE, request, opts);
}

/** Does nothing until it is deleted. Then it tells the pool's roster whether the whole cluster goes. */
export function noticeStep(name: string, args: ArgsOf<NoticeRequest>, opts: Options): local.Command {
  const request = pulumi.output(args).apply(({ claim, controlPlane }): Request => {
    const remote = { command: RUN_STDIN, text: wipeProgram() };
    return {
      step: "notice",
      claim,
      controlPlane: { ...controlPlane, members: targetsOf(controlPlane.members) },
      remote,
    };
  });
  return operatorStep(name, { delete: "delete" }, request, opts);
}

/** Keeps the steps in `dependsOn` from being deleted unless `parent`, their component, is deleted too. */
export function guardStep(
  name: string,
  component: string,
  opts: { parent: pulumi.Resource; dependsOn: pulumi.Resource[] },
): local.Command {
  // As an Output, the URN would make the guard wait for all of the component's children, itself included.
  const input = pulumi.output(known(opts.parent.urn).then((urn): GuardRequest => ({ component, urn: urn as string })));
  return bundledStep(name, EVERY_PHASE, { bundle: "guard.js", input }, { ...opts, deletedWith: opts.parent });
}

function targetsOf(members: Record<string, Target>): Record<string, Target> {
  return byName(members, ({ host, ssh, timeoutFactor }) => ({ host, ssh, timeoutFactor }));
}

/** Maps a record and sorts it, so that the order of `nodes` makes no diff. */
function byName<T, R>(record: Record<string, T>, map: (value: T) => R): Record<string, R> {
  const sorted = Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted.map(([name, value]) => [name, map(value)]));
}
