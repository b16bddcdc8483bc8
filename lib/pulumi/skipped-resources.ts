// Pulumi's own flags can make it skip a step: `--target`, `destroy --run-program` and `--continue-on-error`.

import * as pulumi from "@pulumi/pulumi";
import { UNKNOWN } from "../validation/values";
import { knownValue, refusal } from "./checked-arguments";
import { UNKNOWN_TO_PULUMI } from "./internals/sdk";

interface Step {
  stdout: pulumi.Output<string>;
}

/** What a step printed. It is unknown, as in a preview, if Pulumi has left out a step that has never run. */
export function printedBy({ stdout }: Step): pulumi.Output<string> {
  return stdout.apply((text: string | undefined) => text ?? UNKNOWN_TO_PULUMI);
}

/**
 * With `--continue-on-error`, Pulumi skips the steps behind a failure and goes on to its deletes. Those would end the
 * machines that the skipped steps were to take out of the cluster. A program that fails has nothing deleted.
 */
export async function failIfSkipped(
  result: pulumi.Output<unknown>,
  parent: pulumi.Resource,
  component: string,
): Promise<void> {
  if (pulumi.runtime.isDryRun()) return;
  // A step whose input was refused has failed the program already.
  if ((await knownValue(result).catch(() => undefined)) !== UNKNOWN) return;
  return refusal(parent, `${component} did not finish because of another error, so nothing is deleted in this run.`);
}
