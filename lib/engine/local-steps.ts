// The steps on the operator's machine that work from state alone. Their logic is in ../operator.
import { readFileSync } from "node:fs";
import { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { decodeMemory, pack } from "../operator/encoding";
import { type Departures, loader, type Machine, type Request, type Roster, type Target } from "../operator/protocol";
import { departuresOf } from "../operator/roster";
import { builtFile } from "../package-files";
import { compress, RUN_STDIN } from "../steps/remote";
import { retireProgram, wipeProgram } from "../steps/wipe";
import { untraced } from "./untraced";

type Options = pulumi.CustomResourceOptions;
type Inputs<T> = { [K in keyof T]: pulumi.Input<T[K]> };

const NODE = ["node", "-e"];
const CLAIM_PROGRAM =
  'console.log(JSON.stringify({version:1,claim:require("crypto").randomBytes(16).toString("hex"),defaultOwner:JSON.parse(process.env.DEFAULT_OWNER)}))';

function operatorStep(
  name: string,
  commands: local.CommandArgs,
  request: pulumi.Output<Request>,
  opts: Options,
): local.Command {
  const program = readFileSync(builtFile("operator.js"), "utf8");
  const stdin = pulumi.secret(
    request.apply((resolved) => compress(JSON.stringify({ program, input: pack(resolved) }))),
  );
  const args = { ...commands, interpreter: NODE, stdin, logging: "stderr" } as const;
  return untraced(() => new local.Command(name, args, { ...opts, additionalSecretOutputs: ["stdout", "stderr"] }));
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
  return pulumi.unsecret(resource.stdout).apply((stdout) => {
    const printed: Claim = JSON.parse(stdout);
    return { claim: printed.claim, defaultOwner: printed.defaultOwner };
  });
}

export type RosterArgs = Inputs<{ claim: string; wipe: boolean; machines: Record<string, Machine> }>;

/** Records who is listed and who has left. Its delete wipes the machines. `departures` is secret. */
export function rosterStep(
  name: string,
  args: RosterArgs,
  opts: Options,
): { resource: local.Command; departures: pulumi.Output<Departures> } {
  const request = pulumi.output(args).apply(({ claim, wipe, machines }): Request => {
    const listed = byName(machines, ({ host, ssh, offline, id }) => ({ host, ssh, offline, id }));
    return { step: "roster", claim, wipe, machines: listed, remote: { command: RUN_STDIN, text: wipeProgram() } };
  });
  const resource = operatorStep(name, { create: loader("up"), delete: loader("delete") }, request, opts);
  return { resource, departures: resource.stdout.apply((stdout) => departuresOf(decodeMemory<Roster>(stdout))) };
}

export type RetireArgs = Inputs<{
  claim: string;
  owner: string;
  members: Record<string, Target>;
  drain: { timeoutSeconds: number; force: boolean };
  /** The size of the pool, which bounds the time that the delete may take. */
  nodeCount: number;
}>;

/** Does nothing until it is deleted. Then a control-plane member drains and removes the pool's Nodes. */
export function retireStep(name: string, args: RetireArgs, opts: Options): local.Command {
  const request = pulumi.output(args).apply(({ claim, owner, members, drain, nodeCount }): Request => {
    const targets = byName(members, ({ host, ssh }) => ({ host, ssh }));
    const remote = { command: RUN_STDIN, text: retireProgram() };
    return { step: "retire", claim, owner, members: targets, drain, nodeCount, remote };
  });
  return operatorStep(name, { delete: loader("delete") }, request, opts);
}

/** Maps a record and sorts it, so that the order of `nodes` makes no diff. */
function byName<T, R>(record: Record<string, T>, map: (value: T) => R): Record<string, R> {
  const sorted = Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted.map(([name, value]) => [name, map(value)]));
}
