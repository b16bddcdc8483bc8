import { converted, optionalText, yesOrNo } from "../shell/answer";
import type { ShellProgram } from "../shell/program";

/** wipe.sh explains the modes. */
export interface WipeCall {
  mode: "destroy" | "leave" | "release" | "stop" | "reset" | "inspect";
  name?: string;
  claim?: string;
  /** The id of the roster that is being deleted. */
  holder?: string;
  doomedCluster?: string;
  keep?: string[];
  /** Random, and the same for calls made side by side. Two of them may reach one machine, and must not stop each other. */
  round?: string;
  retries?: number;
}

/** "member" and "unknown" are what the machine's cluster said of it. */
const RESULTS = [
  "wiped",
  "stopped",
  "blank",
  "kept",
  "shared",
  "replaced",
  "foreign",
  "member",
  "unknown",
  "inspected",
] as const;
export type WipeResult = (typeof RESULTS)[number];

export const WIPE_ANSWER = {
  result: converted(optionalText, (word) => RESULTS.find((known) => known === word)),
  /** These four are from the marker, and absent on a blank machine. */
  owner: optionalText,
  name: optionalText,
  role: optionalText,
  member: converted(optionalText, (word) => (word === undefined ? undefined : word === "yes")),
  /** Another component, stack or roster claims it as well as the caller. */
  livesOn: yesOrNo,
  /** The folder in which a wipe has left local volumes. */
  keptVolumes: optionalText,
};

export const WIPE: ShellProgram<WipeCall> = {
  entry: "step_wipe",
  scripts: [
    ...[
      "node/file-groups",
      "node/trust",
      "node/root-kubeconfig",
      "etcd/members",
      "endpoint/leftovers",
      "pod-network/leftovers",
      "add-ons/leftovers",
      "virtual-ip/leftovers",
      "hardening/etcd-user",
    ],
    ...["wipe/reset", "wipe/uninstall", "wipe/standing", "wipe/wipe", "steps/roster/claim"],
  ].map((name) => `cluster/${name}`),
  variables: {
    MODE: ({ mode }) => mode,
    CLAIM: ({ claim }) => claim,
    HOLDER: ({ holder }) => holder,
    DOOMED_CLUSTER: ({ doomedCluster }) => doomedCluster,
    KEEP: ({ keep = [] }) => keep.join(" "),
    ROUND: ({ round }) => round,
  },
  answer: WIPE_ANSWER,
};
