// Prints each component's forecast in a preview, and fails the preview where the run would be refused.
// No message is awaited here. Pulumi sends them in order, and an earlier one may be about a resource that waits for the
// kubeconfig, which in a preview waits for this.

import * as pulumi from "@pulumi/pulumi";
import { knownValue, refusal } from "../../pulumi/checked-arguments";
import { currentRun, onceProgramEnds, outputsInState } from "../../pulumi/internals/sdk";
import { pathText } from "../../validation/problems";
import type { NodeComponent } from "../component";
import type { ClaimStep } from "../steps/claim/resource";
import type { NextComponent } from "./forecast";
import { forecastComponent, forecastDeletion, predecessorOf } from "./forecast";
import type { LastComponent } from "./last-run";
import { lastComponents } from "./last-run";
import { nextComponent } from "./next-run";
import { foreseenProblems } from "./refusals";
import { forecastText } from "./text";

/** What the components of one run of the program share. */
interface Run {
  /** Undefined if the state cannot be read. */
  last: Promise<LastComponent[] | undefined>;
  /** By claim, which a component keeps under an alias. A new one has none yet, and is here by its title. */
  declared: Map<string, NextComponent>;
  /** How many components have yet to be added to `declared`. */
  pending: number;
}

const runs = new WeakMap<object, Run>();

/** The error behind it may quote the state, so that is never shown. */
function warnOfNoPlan(reason: string, resource?: pulumi.Resource): undefined {
  void pulumi.log.warn(`This preview has no plan of what happens to each machine, because ${reason}.`, resource);
}

/** Only when the program has nothing left to do is it certain that it declares no more components. */
async function announceDeletions(run: Run, everyLast: LastComponent[]): Promise<void> {
  if (run.pending > 0) return;
  const deleted = everyLast.filter(({ claim }) => !run.declared.has(claim));
  const declared = [...run.declared.values()];
  const noPlaneStays = !declared.some(({ role }) => role === "control-plane");
  const clusterGoes = noPlaneStays && deleted.some(({ role, isRetained }) => role === "control-plane" && !isRetained);
  for (const last of deleted) {
    const forecasts = forecastDeletion(last, declared, clusterGoes || last.role === "control-plane");
    const text = forecastText(`${last.title} is deleted`, forecasts);
    if (text) await pulumi.log.info(text);
  }
}

async function readLastRun(): Promise<LastComponent[] | undefined> {
  try {
    return lastComponents(await outputsInState());
  } catch {
    return warnOfNoPlan("the stack's last state cannot be read");
  }
}

function thisRun(fallbackKey: object): Run {
  const key = currentRun() ?? fallbackKey;
  if (!runs.has(key)) {
    const run: Run = { last: readLastRun(), declared: new Map(), pending: 0 };
    runs.set(key, run);
    onceProgramEnds(() => run.last.then((everyLast = []) => announceDeletions(run, everyLast)));
  }
  return runs.get(key) as Run;
}

async function announce(
  component: NodeComponent,
  claim: ClaimStep,
  keys?: pulumi.Output<string>,
): Promise<LastComponent | undefined> {
  const { resource, title } = component;
  const run = thisRun(resource);
  run.pending++;
  // Arguments that are refused have failed the program already.
  if (!(await knownValue(component.argumentsPassed).catch(() => false))) return undefined;
  const [everyLast, next, ownClaim] = await Promise.all([
    run.last,
    nextComponent(component, keys),
    knownValue(claim.claim),
  ]);
  run.declared.set(typeof ownClaim === "string" ? ownClaim : title, next);
  run.pending--;
  if (!everyLast) return undefined;

  const last = everyLast.find((one) => one.claim === ownClaim);
  const problems = foreseenProblems(next, last, everyLast);
  if (problems.length > 0) {
    const lines = new Set(problems.map(({ path, message }) => `${title}: ${pathText(path)} ${message}.`));
    const advice =
      "This is judged from the stack's state. If that is out of date, `pulumi up --skip-preview` asks the cluster itself.";
    void refusal(resource, [...lines, advice].join("\n"));
    return undefined;
  }
  const text = forecastText(title, forecastComponent(next, last ?? predecessorOf(next, everyLast)));
  if (text) void pulumi.log.info(text, resource);
  return last;
}

/** Resolves to the component as the last run left it, if this is a preview and that is known. `keys` is a pool's `cluster.keys`. */
export function announceForecast(
  component: NodeComponent,
  claim: ClaimStep,
  keys?: pulumi.Output<string>,
): Promise<LastComponent | undefined> {
  if (!pulumi.runtime.isDryRun()) return Promise.resolve(undefined);
  // A plan is only advice, so a fault in making it must not block the run.
  return announce(component, claim, keys).catch(() =>
    warnOfNoPlan(`it cannot be worked out for ${component.title}`, component.resource),
  );
}
