import { ADD_ON_SCRIPTS, ADD_ON_VARIABLES } from "../../add-ons/add-ons";
import type { Membership } from "../../membership/membership";
import { LEDGER_VARIABLES } from "../../membership/membership";
import { CLUSTER_SCRIPTS } from "../../membership/scripts";
import { podNetworkOf } from "../../pod-network/catalog";
import type { ShellProgram } from "../../shell/program";

export const NETWORK: ShellProgram<Membership> = {
  entry: "step_network",
  scripts: [...CLUSTER_SCRIPTS, ...ADD_ON_SCRIPTS, "cluster/steps/network/network"],
  variables: {
    ...LEDGER_VARIABLES,
    ...ADD_ON_VARIABLES,
    INSTALLS_POD_NETWORK: ({ plan }) => podNetworkOf(plan.cluster) !== undefined,
  },
  answer: {},
};
