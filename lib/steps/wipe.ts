import { scripts } from "./remote";

/** Defines `step_wipe`. */
export function wipeProgram(): string {
  return scripts("groups", "trust", "reset", "wipe");
}

/** Defines `step_retire`. */
export function retireProgram(): string {
  return scripts("drain", "cluster/ledger", "cluster/nodes", "cluster/removal");
}
