import type { Preparation } from "../../node/installed-program";
import { nodeScripts } from "../../node/scripts";
import type { ShellProgram, Variables } from "../../shell/program";

export interface JoinInput extends Preparation {
  clusterId: string;
  /** The addresses of all listed control-plane nodes. */
  apiServers: string[];
}

const SHARED_VARIABLES: Variables<JoinInput> = {
  NONCE: ({ nonce }) => nonce,
  CLUSTER_ID: ({ clusterId }) => clusterId,
  API_SERVERS: ({ apiServers }) => apiServers.toSorted(),
};

export const CONTROL_PLANE_JOIN: ShellProgram<JoinInput & { pki: Record<string, string> }> = {
  entry: "step_join",
  scripts: nodeScripts("control-plane"),
  variables: { ...SHARED_VARIABLES, PKI_FILES: ({ pki }) => pki },
  readsNodeSettings: true,
  rerunOn: ({ stamp }) => [stamp],
  answer: {},
};

export const WORKER_JOIN: ShellProgram<JoinInput & { caCertificate: string }> = {
  entry: "step_join",
  scripts: nodeScripts("worker"),
  variables: { ...SHARED_VARIABLES, STAMP: ({ stamp }) => stamp, CA_CERTIFICATE: ({ caCertificate }) => caCertificate },
  readsNodeSettings: true,
  answer: {},
};
