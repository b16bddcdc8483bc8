// The components of a Pulumi stack, as its state has them.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Command } from "commander";
import type { Keyring } from "../cluster/keys/keyring";
import type { NodePlan, Role } from "../cluster/plan/plan";
import { decodeMemory } from "../cluster/records/memory";
import type { PrepareRequest } from "../cluster/records/prepare-request";
import { readPrepareRequest } from "../cluster/records/prepare-request";
import type { Machine, Roster } from "../cluster/records/roster";
import { readAnswer } from "../cluster/shell/answer";
import { IDENTITY_ANSWER } from "../cluster/steps/init/program";
import type { KeysMemory } from "../cluster/steps/keys/run";
import { parseExportedState } from "../pulumi/internals/marks";

export interface StackOptions {
  stack?: string;
  cwd?: string;
  cluster?: string;
  json?: boolean;
}

export interface StackMachine extends Machine {
  name: string;
  /** The request with which `prepare` last succeeded under this name. */
  prepare?: PrepareRequest;
  /** The settings in that request that are no secrets, as a preview shows them. */
  summary?: string;
}

export interface StackComponent {
  name: string;
  role: Role;
  /** A control plane's identity, once it has made its cluster. */
  clusterId?: string;
  machines: StackMachine[];
  /** Secret. The roster's memory, as the state has it. */
  roster: string;
  /** Secret. A control plane's keys after the last run that looked at them. */
  keyring?: Keyring;
}

export interface StackControlPlane extends StackComponent {
  clusterId: string;
}

/** The component's arguments, as one of its nodes was last prepared with them. */
export function planOf({ machines }: StackComponent): NodePlan | undefined {
  return machines.find(({ prepare }) => prepare)?.prepare?.plan;
}

export interface Resource {
  urn: string;
  type: string;
  parent?: string;
  delete?: boolean;
  inputs?: { stdin?: string; environment?: Record<string, string> };
  outputs?: Record<string, string>;
}

const ROLES: Record<string, Role> = {
  "pulumi-kubeadm:index:ControlPlane": "control-plane",
  "pulumi-kubeadm:index:WorkerPool": "worker",
};

export function addStackChoice(command: Command): Command {
  return command
    .option("-s, --stack <name>", "the Pulumi stack (default: the current one)")
    .option("-C, --cwd <folder>", "the Pulumi project's folder (default: the current one)");
}

export function addStackOptions(command: Command): Command {
  return addStackChoice(command).option("--json", "print the result as JSON");
}

export function addClusterOption(command: Command): Command {
  return addStackOptions(command).option("--cluster <name>", "the ControlPlane's name, where the stack has several");
}

export const nameOf = ({ urn }: Resource): string => urn.split("::").slice(3).join("::");

/** Takes the text of `pulumi stack export --show-secrets`. */
export function resourcesOf(exported: string): Resource[] {
  return parseExportedState<{ deployment?: { resources?: Resource[] } }>(exported).deployment?.resources ?? [];
}

export function componentsOf(resources: Resource[]): StackComponent[] {
  const byParent = new Map(resources.filter((one) => !one.delete).map((one) => [`${one.parent} ${nameOf(one)}`, one]));
  const components = resources.flatMap((resource): StackComponent[] => {
    const [name, role] = [nameOf(resource), ROLES[resource.type]];
    const child = (step: string): Resource | undefined => byParent.get(`${resource.urn} ${name}/${step}`);
    const [roster, init] = [child("roster")?.outputs?.stdout, child("init")?.outputs?.stdout];
    if (!role || !roster) return [];
    const machines = Object.entries(decodeMemory<Roster>(roster).listed).map(([node, machine]) => {
      const { stdin, environment } = child(`${node}/prepare`)?.inputs ?? {};
      return {
        ...machine,
        name: node,
        prepare: stdin ? readPrepareRequest(stdin) : undefined,
        summary: environment?.SETTINGS,
      };
    });
    const keys = child("keys")?.outputs?.stdout;
    const keyring = keys ? decodeMemory<KeysMemory>(keys).ring : undefined;
    return [{ name, role, clusterId: init && readAnswer(IDENTITY_ANSWER, init).cluster, machines, roster, keyring }];
  });
  // The state has them in the order in which they happened to register.
  return components.sort((a, b) => a.role.localeCompare(b.role) || a.name.localeCompare(b.name));
}

export async function readStack(options: StackOptions): Promise<StackComponent[]> {
  return requireComponents(await readResources(options));
}

/** `failure` begins the error. */
async function pulumiStack(
  words: string[],
  { stack, cwd }: StackOptions,
  failure: string,
  stdin = "",
): Promise<string> {
  const args = ["stack", ...words, "--non-interactive"];
  if (stack !== undefined) args.push(`--stack=${stack}`);
  if (cwd !== undefined) args.push(`--cwd=${cwd}`);
  const running = promisify(execFile)("pulumi", args, { maxBuffer: Number.POSITIVE_INFINITY });
  // A program that fails leaves its stdin unread, and its status tells the story.
  running.child.stdin?.on("error", () => {}).end(stdin);
  const { stdout } = await running.catch((error: { code?: string; stderr?: string }) => {
    const cause = error.code === "ENOENT" ? "there is no pulumi program on the PATH" : error.stderr?.trim();
    throw new Error(`${failure}: ${cause}`);
  });
  return stdout;
}

/** With its secrets in clear. */
export function exportState(options: StackOptions): Promise<string> {
  return pulumiStack(["export", "--show-secrets"], options, "The stack cannot be read");
}

/** Pulumi encrypts the secrets again. */
export function importState(state: string, options: StackOptions): Promise<string> {
  return pulumiStack(["import"], options, "The stack cannot be written", state);
}

export async function readResources(options: StackOptions): Promise<Resource[]> {
  return resourcesOf(await exportState(options));
}

export function requireComponents(resources: Resource[]): StackComponent[] {
  const components = componentsOf(resources);
  if (components.length > 0) return components;
  throw new Error(
    "The stack has no ControlPlane or WorkerPool. Choose another with --stack or --cwd, or run pulumi up.",
  );
}

export function controlPlaneOf(components: StackComponent[], { cluster }: StackOptions): StackControlPlane {
  const all = components.filter(({ role }) => role === "control-plane");
  const [chosen, ...others] = all.filter(({ name }) => name === (cluster ?? name));
  if (all.length === 0) throw new Error("The stack has no ControlPlane. Choose its stack with --stack or --cwd.");
  if (!chosen || others.length > 0) {
    throw new Error(`Name one ControlPlane with --cluster: ${all.map(({ name }) => name).join(", ")}.`);
  }
  if (!chosen.clusterId) throw new Error(`ControlPlane "${chosen.name}" has never made a cluster.`);
  return { ...chosen, clusterId: chosen.clusterId };
}
