// The steps of `import --from`. They run on machines that the package has never prepared.

import { converted, rowsOf } from "../../../cluster/shell/answer";
import type { ShellProgram, Variables } from "../../../cluster/shell/program";
import { decompress } from "../../../text/decode";

/** Files and the output of commands, by the names that read.sh gives them. They may hold secrets. */
export type Found = Record<string, string | undefined>;

export interface MachineQuestion {
  /** The version of containerd's configuration. Absent where another runtime is used. */
  containerdFormat?: number;
  /** For a control-plane node: kubeadm's configuration without anybody's flags and mounts. */
  plainConfiguration?: string;
}

const answer = {
  found: converted(
    rowsOf("name", "packed"),
    (rows): Found => Object.fromEntries(rows.map(({ name, packed }) => [name, decompress(packed)])),
  ),
};

export type Reader<Input> = ShellProgram<Input, typeof answer>;

function reader<Input>(entry: string, variables: Variables<Input>): Reader<Input> {
  return { entry, scripts: ["cluster/adoption/adoption", "cli/import/live/read"], variables, answer };
}

export const READ_CLUSTER = reader<undefined>("step_read_cluster", {});
export const READ_MACHINE = reader<MachineQuestion>("step_read_machine", {
  CONTAINERD_FORMAT: ({ containerdFormat }) => containerdFormat,
  PLAIN_CONFIGURATION: ({ plainConfiguration }) => plainConfiguration,
});
