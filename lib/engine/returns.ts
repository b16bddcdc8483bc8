// Makes `prepare` run again for a node whose settings have gone back to earlier ones. operator/history.ts says why.
import * as pulumi from "@pulumi/pulumi";
import { UNKNOWN } from "../model/problems";
import { decodeMemory } from "../operator/encoding";
import { historyAfter } from "../operator/history";
import type { Roster } from "../operator/protocol";
import { known } from "./known";
import type { RosterStep } from "./local-steps";

/** The roster as the last run left it, through a function of Pulumi's engine that is not documented. */
async function lastApplied(resource: pulumi.Resource): Promise<Roster | undefined> {
  try {
    const stackName = `${pulumi.getOrganization()}/${pulumi.getProject()}/${pulumi.getStack()}`;
    const { outputs } = await pulumi.runtime.invoke("pulumi:pulumi:readStackResourceOutputs", { stackName });
    return decodeMemory<Roster>(outputs[(await known(resource.urn)) as string].outputs.stdout);
  } catch {
    return undefined;
  }
}

/**
 * Gives, for a node and the digest of its settings, the roster's revision in which it returned to them.
 * A preview does not know what a changed roster will print, and would show every node as changed. So it works the answer
 * out from the last run's roster. Only what the preview shows rests on that.
 */
export function returnsIn({
  resource,
  memory,
}: RosterStep): (name: string, digest: string) => Promise<number | undefined> {
  const roster = known(memory.apply((whole) => ({ history: whole.history }))).then(async (now) =>
    now === UNKNOWN && pulumi.runtime.isDryRun() ? lastApplied(resource) : (now as Roster),
  );
  // A failure reaches the program through the roster itself.
  const settled = roster.catch(() => undefined);
  return async (name, digest) => {
    const found = await settled;
    return found?.history && historyAfter(found, name, digest).returnedIn;
  };
}
