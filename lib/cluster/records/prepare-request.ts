import { decompress } from "../../text/decode";
import type { NodePlan } from "../plan/plan";

/** Whose a machine is. */
export interface Ownership {
  /** Names the component in markers and ledgers. It stays the same when a stack has lost its state. */
  owner: string;
  /** Random, and made once for each component. Only a claim's deletion may wipe a machine. */
  claim: string;
}

/** The input of `prepare`. `restore` reads it back from state, so it and the NodePlan in it are a stored format. */
export interface PrepareRequest extends Ownership {
  step: "prepare";
  version: 1;
  plan: NodePlan;
  /** Never read. A change to it runs the step again. */
  lookAgain: string[];
  /** Never read either. It is the roster's revision in which the node went back to these settings. */
  returnedIn?: number;
}

/** From the stdin of a `prepare` in state. */
export function readPrepareRequest(stdin: string): PrepareRequest {
  const request: PrepareRequest = JSON.parse(decompress(stdin));
  if (request.version === 1) return request;
  throw new Error(
    `The stack's state has nodes in format ${request.version}, and this version reads 1. Update the package.`,
  );
}
