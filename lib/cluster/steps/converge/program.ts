import type { Preparation } from "../../node/installed-program";
import { nodeScripts } from "../../node/scripts";
import type { ShellProgram, Variables } from "../../shell/program";

const SHARED_VARIABLES: Variables<Preparation> = { NONCE: ({ nonce }) => nonce, STAMP: ({ stamp }) => stamp };

export const WORKER_CONVERGE: ShellProgram<Preparation> = {
  entry: "step_converge",
  scripts: nodeScripts("worker"),
  variables: SHARED_VARIABLES,
  readsNodeSettings: true,
  answer: {},
};

/** `listed` counts the control-plane nodes in the program, offline ones included. */
export const CONTROL_PLANE_CONVERGE: ShellProgram<Preparation & { listed: number; apiServers: string[] }> = {
  ...WORKER_CONVERGE,
  scripts: nodeScripts("control-plane"),
  variables: {
    ...SHARED_VARIABLES,
    LISTED: ({ listed }) => listed,
    API_SERVERS: ({ apiServers }) => apiServers.toSorted(),
  },
};
