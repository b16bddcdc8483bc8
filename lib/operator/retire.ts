// Has a control-plane member drain and remove the Nodes of a pool that is being deleted.

import { Report, stepInput } from "../model/step-text";
import type { Say } from "./local-step";
import type { RetireRequest } from "./protocol";
import { runOverSsh } from "./ssh";

const SPARE_SECONDS_PER_NODE = 60;
const SPARE_SECONDS = 300;

export async function retire(
  { claim, owner, members, nodeCount, drain, remote }: RetireRequest,
  say: Say,
): Promise<void> {
  const limitSeconds = nodeCount * (drain.timeoutSeconds + SPARE_SECONDS_PER_NODE) + SPARE_SECONDS;
  const variables = {
    OWNER: owner,
    CLAIM: claim,
    DRAIN_TIMEOUT: drain.timeoutSeconds,
    DRAIN_FORCE: drain.force,
  };
  const passedOver: string[] = [];
  for (const [name, member] of Object.entries(members)) {
    const who = `${name} (${member.host})`;
    say(`Removing the pool's Nodes through ${who}, for at most ${limitSeconds} s.`);
    const outcome = await runOverSsh(member, {
      command: remote.command,
      stdin: stepInput({ ...variables, NODE_NAME: name }, remote.text, "step_retire"),
      limitSeconds,
      onStderr: (text) => process.stderr.write(text),
    });
    if (outcome.kind === "failed") {
      throw new Error(
        `The pool's Nodes were not all removed. On ${who}, ${outcome.reason}\n` +
          "No machine was wiped. Remove the cause and run the command again.",
      );
    }
    if (outcome.kind === "done" && !new Report(outcome.stdout).all("result").includes("foreign")) return;
    passedOver.push(
      `${who}: ${outcome.kind === "done" ? "it is no longer a member, or its API is down" : outcome.reason}`,
    );
  }
  throw new Error(
    [
      "The pool's Nodes were not removed, because no control-plane member could be used.",
      ...passedOver,
      "If the members or their login have changed, run `pulumi up` with the pool in the program, then delete it again.",
      "If the cluster is gone for good, run `pulumi state delete` on this resource's URN, then delete the pool again.",
    ].join("\n"),
  );
}
