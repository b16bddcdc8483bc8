// Every use of a part of Pulumi's SDK or engine that is not documented, but for the marks in marks.ts.
// Check these first when a new version of Pulumi breaks the package.

import { AsyncResource } from "node:async_hooks";
import { writeSync } from "node:fs";
import * as pulumi from "@pulumi/pulumi";
import { mapValues } from "../../text/order";

/** The SDK's own value for what a preview does not know. It is exported, but not in the SDK's types. */
export const UNKNOWN_TO_PULUMI = (pulumi as unknown as { unknown: never }).unknown;

/** What an Output holds, also in a preview, where `apply` never runs on a value that is partly unknown. */
export async function openOutput(output: pulumi.Output<unknown>): Promise<{ value: unknown; isKnown: boolean }> {
  const state = output as unknown as { isKnown: Promise<boolean>; promise(withUnknowns: boolean): Promise<unknown> };
  const [value, isKnown] = await Promise.all([state.promise(true), state.isKnown]);
  return { value, isKnown };
}

/** An error that the SDK prints once and as it is. */
export function plainError(resource: pulumi.Resource, message: string): Error {
  const error = new pulumi.ResourceError(message, resource, true);
  // The SDK prints the stack of any error that comes after the program's own code has ended.
  error.stack = undefined;
  // The SDK would prefix the message once for each input that waited for it.
  Object.defineProperty(error, "message", { get: () => message, set: () => {} });
  return error;
}

/**
 * A promise with the same outcome, which V8 does not see as waiting for `work`. Pulumi keeps V8's debugger on, and at a
 * throw that follows every path through the promises that wait, which in a graph of Outputs takes minutes and gigabytes.
 */
export function detachedPromise<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve) => {
    const settle = (): void => resolve(work);
    work.then(settle, settle);
  });
}

/**
 * Makes a resource without the stack traces that the SDK takes. Those for every property serve only to debug its own
 * promises, and cost a third of a large program's time. The one for the resource would take 2 KB of state.
 */
export function withoutStackTraces<T>(make: () => T): T {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Object.assign(Error, { stackTraceLimit: 0, prepareStackTrace: () => "" });
  try {
    return make();
  } finally {
    Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  }
}

/** The URNs of the resources that an Output depends on. */
export async function dependencyUrns(output: pulumi.Output<unknown>): Promise<string[]> {
  const own = output as unknown as { allResources(): Promise<Set<pulumi.Resource>> };
  const urnOf = async ({ urn }: pulumi.Resource): Promise<string> => (await openOutput(urn)).value as string;
  return Promise.all([...(await own.allResources())].map(urnOf));
}

/** Set in the plugin, which serves one run of a program in another language, and has no stack resource. */
let pluginRun: { atEnd: (() => Promise<void>)[] } | undefined;

/** Says that this process is the plugin. It must call the result when Pulumi closes it, unless a component has failed. */
export function runAsPlugin(): () => Promise<void> {
  const atEnd: (() => Promise<void>)[] = [];
  pluginRun = { atEnd };
  return async () => {
    for (const callback of atEnd.splice(0)) await callback();
  };
}

/** An object that stands for this run of the program. A process that uses the Automation API may have many runs. */
export function currentRun(): object | undefined {
  return pluginRun ?? pulumi.runtime.getStackResource();
}

/** In a unit test of a user's program, which must dial nothing. */
export function runsOnMocks(): boolean {
  return pulumi.runtime.getMonitor()?.constructor.name === "MockMonitor";
}

const stateOfRun = new WeakMap<object, Promise<Record<string, unknown>>>();

async function readState(): Promise<Record<string, unknown>> {
  const stackName = `${pulumi.getOrganization()}/${pulumi.getProject()}/${pulumi.getStack()}`;
  const { outputs } = await pulumi.runtime.invoke("pulumi:pulumi:readStackResourceOutputs", { stackName });
  return mapValues(outputs as Record<string, { outputs: unknown }>, (resource) => resource.outputs);
}

/** Every resource's outputs as the last run left them, by URN. Secrets come in clear, and are not marked. */
export function outputsInState<T>(): Promise<Record<string, T>> {
  const run = currentRun() ?? {};
  if (!stateOfRun.has(run)) stateOfRun.set(run, readState());
  return stateOfRun.get(run) as Promise<Record<string, T>>;
}

/**
 * A component's outputs as a run last registered them, or undefined if none has. The engine keeps them until
 * this run registers others. Secrets come in clear, and are not marked.
 */
export async function lastOutputsOf<T>(component: pulumi.ComponentResource): Promise<T | undefined> {
  const { value: urn } = await openOutput(component.urn);
  const { state = {} } = await pulumi.runtime.invoke("pulumi:pulumi:getResource", { urn });
  return Object.keys(state).length > 0 ? state : undefined;
}

/**
 * Calls back when the program has nothing left to do, unless it has failed. Nothing is called in a process that goes on after
 * its program, as the Automation API's does.
 */
export function onceProgramEnds(callback: () => Promise<void>): void {
  // Each component is made in a context of its own, which holds the connection to Pulumi.
  if (pluginRun) return void pluginRun.atEnd.push(AsyncResource.bind(callback));
  if (!process.env.PULUMI_NODEJS_MONITOR) return;
  const cancel = (): void => void process.off("beforeExit", callback);
  process.once("beforeExit", callback).once("uncaughtExceptionMonitor", cancel).once("unhandledRejection", cancel);
}

/** The status with which the SDK tells Pulumi that the program has failed and has said why. */
const FAILED_AND_EXPLAINED = 32;
const unfinished = new Set<{ title: string }>();

function failIfUnfinished(status: number): void {
  if (status !== 0 || unfinished.size === 0) return;
  const titles = [...unfinished].map(({ title }) => title).join(" and ");
  const advice = "If no error says why, the program lost its connection to Pulumi: run the command again.";
  writeSync(process.stderr.fd, `The program ended before ${titles} had finished. ${advice}\n`);
  process.exitCode = FAILED_AND_EXPLAINED;
}

/**
 * Fails a program that ends before `resource` is registered. If the SDK's connection to the engine breaks, it takes that for
 * a shutdown and exits with 0. The engine would then delete all that the program had yet to register, and report success.
 */
export function requireRegistration(resource: pulumi.Resource, title: string): void {
  if (!process.env.PULUMI_NODEJS_MONITOR) return;
  if (!process.listeners("exit").includes(failIfUnfinished)) process.on("exit", failIfUnfinished);
  const entry = { title };
  const done = (): void => void unfinished.delete(entry);
  unfinished.add(entry);
  openOutput(resource.urn).then(done, done);
}

/**
 * A secret Output with the dependencies of `output`. Where a preview does not know `output`, it has the value that `foresee`
 * gives, if any. `apply` cannot do this, since it never runs on an unknown value.
 */
export function orForeseen<T>(output: pulumi.Output<T>, foresee: () => Promise<T | undefined>): pulumi.Output<T> {
  const resolved = openOutput(output).then(async (actual) => {
    const value = actual.isKnown ? undefined : await foresee();
    return value === undefined ? actual : { value, isKnown: true };
  });
  const own = output as unknown as { resources(): unknown; allResources(): unknown };
  const Output = pulumi.Output as unknown as new (...state: unknown[]) => pulumi.Output<T>;
  const [value, isKnown] = [resolved.then(({ value }) => value), resolved.then(({ isKnown }) => isKnown)];
  return new Output(own.resources(), value, isKnown, Promise.resolve(true), own.allResources());
}
