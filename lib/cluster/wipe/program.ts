import { REMOVAL_SCRIPTS } from "../membership/membership";
import { scripts } from "../shell/program";

/** Defines `step_wipe` and `step_claim`. */
export function wipeProgram(): string {
  return scripts("groups", "trust", "reset", "uninstall", "control-plane/etcd", "standing", "wipe");
}

/** Defines `step_retire` and `step_claim_pool`. */
export function retireProgram(): string {
  return scripts(...REMOVAL_SCRIPTS, "cluster/retire");
}
