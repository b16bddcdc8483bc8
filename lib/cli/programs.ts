// The companion command's steps on machines. Each brings all its code, and takes only the settings from the machine.

import type { PkiFiles } from "../cluster/keys/keyring";
import { PROOF_SCRIPTS } from "../cluster/membership/scripts";
import { installedScript, STATE } from "../cluster/node/files";
import { nodeScripts } from "../cluster/node/scripts";
import type { Answer, Fields } from "../cluster/shell/answer";
import { converted, optionalText, requiredText, rowsOf, textList, yesOrNo } from "../cluster/shell/answer";
import type { ShellProgram, Variables } from "../cluster/shell/program";
import { inputWithText } from "../cluster/shell/program";
import { programText, scriptText } from "../cluster/shell/scripts";
import { stepInput } from "../cluster/shell/variables";
import { ADMISSION } from "../cluster/steps/admit/program";
import { fromBase64 } from "../text/decode";
import type { Credential } from "./credentials";
import { sendFile } from "./download";

/** A control-plane node's scripts have all that the command needs on a worker too. */
const SCRIPTS = [
  ...nodeScripts("control-plane"),
  ...["cluster/records/node-settings", ...PROOF_SCRIPTS],
  ...["nodes", "availability", "provider-ids", "fences"].map((name) => `cluster/membership/${name}`),
  ...["member", "status", "backup", "restore", "defragment", "network"].map((name) => `cli/scripts/${name}`),
  ...["check-upgrade", "check-ingress", "support-bundle", "kubeconfig"].map((name) => `cli/scripts/${name}`),
];

function cliProgram<Input, F extends Fields>(
  entry: string,
  variables: Variables<Input>,
  answer: F,
): ShellProgram<Input, F> {
  return { entry, scripts: SCRIPTS, variables, readsNodeSettings: true, answer };
}

interface InCluster {
  clusterId: string;
}

const IN_CLUSTER: Variables<InCluster> = { CLUSTER_ID: ({ clusterId }) => clusterId };
const NO_VARIABLES: Variables<undefined> = {};
const optionalNumber = converted(optionalText, (text) => (text ? Number(text) : undefined));

/** A machine that was never prepared under this name has the state "unprepared". */
const MACHINE = { state: requiredText, address: optionalText, cluster: optionalText };

export const STATUS = cliProgram("step_status", NO_VARIABLES, {
  ...MACHINE,
  /** The status of the Node's Ready condition, or "absent". It is not reported if the API does not answer. */
  ready: optionalText,
  cordoned: yesOrNo,
  kubelet: optionalText,
  /** A run has staged settings, and has not applied them. */
  unapplied: yesOrNo,
  differs: textList,
  stopped: textList,
  failed: textList,
  certificate: rowsOf("secondsLeft", "secondsOfLife", "file"),
  resolver: textList,
  mtu: optionalNumber,
  staleRange: textList,
  virtualIP: rowsOf("address", "held"),
  clock: optionalNumber,
  /** The rest is from control-plane nodes. These are the addresses of etcd's members. */
  member: textList,
  unhealthy: textList,
  etcd: optionalText,
  etcdSize: rowsOf("bytes", "bytesInUse", "quotaBytes"),
  alarm: textList,
  leaving: textList,
  /** The move that is under way. */
  move: rowsOf("kind", "endpoint"),
  /** NetworkPolicies that nothing of ours enforces, as NAMESPACE/NAME. */
  unenforced: textList,
  failingAddOn: rowsOf("name", "ready", "wanted"),
  backupAge: converted(textList, (ages) => ages.map(Number)),
  provedAge: optionalNumber,
  /** Of the newest of this node's backups that the bucket lists. */
  bucketAge: optionalNumber,
  bucketFails: yesOrNo,
  /** Secret. The record of the cluster's keys, if it has one. */
  keyRecord: converted(optionalText, (packed) => packed && fromBase64(packed)),
});
export type StatusReport = Answer<typeof STATUS.answer>;

export const PROVE_NETWORK = cliProgram("step_prove_network", IN_CLUSTER, { fault: textList, doubt: textList });
export const BACKUP = cliProgram("step_backup", IN_CLUSTER, { archive: requiredText });

export const DEFRAGMENT = cliProgram(
  "step_defragment",
  { ...IN_CLUSTER, IS_LAST: ({ isLast }: InCluster & { isLast: boolean }) => isLast },
  { before: converted(requiredText, Number), after: converted(requiredText, Number) },
);

export const CHECK_UPGRADE = cliProgram("step_check_upgrade", NO_VARIABLES, {
  state: requiredText,
  cgroupV1: yesOrNo,
  room: rowsOf("freeMiB", "neededMiB", "folder"),
  /** The rest is from control-plane nodes. This is the cluster's version. */
  version: optionalText,
  /** The labels of each series of the metric apiserver_requested_deprecated_apis. */
  deprecatedApi: textList,
  node: rowsOf("name", "version"),
  budget: rowsOf("name", "pods", "allowed"),
});
export type UpgradeReport = Answer<typeof CHECK_UPGRADE.answer>;

/** The answer is kubectl's list of all Ingresses: JSON, gzip, base64. */
export const CHECK_INGRESS = cliProgram("step_check_ingress", IN_CLUSTER, { packed: requiredText });

/** The answer is kubectl's list of all role bindings: JSON, gzip, base64. */
export const LIST_BINDINGS = cliProgram("step_list_bindings", IN_CLUSTER, { packed: requiredText });

export const DELETE_BINDINGS = cliProgram(
  "step_delete_bindings",
  { ...IN_CLUSTER, SELECTOR: ({ selector }: InCluster & { selector: string }) => selector },
  {},
);

const CREDENTIAL_VARIABLES: Variables<InCluster & Credential & { group: string; seconds: number; binding: string }> = {
  ...IN_CLUSTER,
  PERSON: ({ user }) => user,
  GROUP: ({ group }) => group,
  LIFETIME: ({ seconds }) => seconds,
  CLUSTER_ROLE: ({ role }) => role,
  NAMESPACE: ({ namespace }) => namespace,
  BINDING: ({ binding }) => binding,
};
export const ISSUE_CREDENTIAL = cliProgram("step_issue_credential", CREDENTIAL_VARIABLES, {
  caCertificate: converted(requiredText, fromBase64),
  clientCertificate: requiredText,
  clientKey: requiredText,
});

/** It needs none of the node's settings, so it also works on a machine whose `prepare` failed. */
export const SUPPORT_BUNDLE = {
  ...cliProgram("step_support_bundle", NO_VARIABLES, { file: rowsOf("name", "packed") }),
  readsNodeSettings: false,
};

/** The steps of `restore`, in their order. */
export const LOOK = cliProgram("step_look", NO_VARIABLES, { ...MACHINE, version: optionalText, pki: ADMISSION.pki });
export type LookReport = Answer<typeof LOOK.answer>;
export const UNPACK = cliProgram("step_unpack", NO_VARIABLES, {});
export const STAND_DOWN = cliProgram("step_stand_down", NO_VARIABLES, { kept: optionalText });
/** `files` take the place of the backup's keys. */
export const RESTORE = cliProgram("step_restore", { PKI_FILES: ({ files }: { files: PkiFiles }) => files }, {});
export const LEARN_API_SERVER = cliProgram(
  "step_learn_api_server",
  { ...IN_CLUSTER, ADDRESS: ({ address }: InCluster & { address?: string }) => address },
  {},
);

export function cliInput<Input>(program: ShellProgram<Input>, nodeName: string, input: Input): string {
  if (!program.readsNodeSettings) return inputWithText(program, programText(program.scripts), nodeName, input);
  const installed = installedScript(nodeName);
  const statusIfUnprepared = "state" in program.answer ? 0 : 1;
  const text = [
    programText(program.scripts),
    // The empty line ends any greeting of the login's shell.
    `[ -f ${installed} ] || { echo; echo state=unprepared; exit ${statusIfUnprepared}; }`,
    `eval "$(stored_settings ${installed})"`,
    "require_known_settings",
  ];
  return inputWithText(program, text.join("\n"), nodeName, input);
}

export function readFileInput(nodeName: string, path: string): string {
  return stepInput({ NODE_NAME: nodeName }, scriptText("cluster/shell/sudo"), sendFile(path));
}

/** The SSH command that stores its stdin where `step_unpack` looks for it. */
export const RECEIVE_ARCHIVE = `bash -c '$( ((EUID == 0)) || echo sudo -n) dd status=none of=${STATE}/restore.tar.gz'`;
