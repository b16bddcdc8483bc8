import { timeoutFactorOf } from "../../../ssh/target";
import type { PkiFiles, Signing } from "../../keys/keyring";
import type { Installation } from "../../keys/phases";
import type { Chores } from "../../keys/rotation";
import type { OwnAuthority } from "../../keys/wishes";
import type { Member } from "../../membership/membership";
import { CLUSTER_SCRIPTS } from "../../membership/scripts";
import { nodeScripts } from "../../node/scripts";
import type { Role } from "../../plan/plan";
import type { Fields } from "../../shell/answer";
import { requiredText, rowsOf, textList, yesOrNo } from "../../shell/answer";
import type { ShellProgram, Variables } from "../../shell/program";
import { ADMISSION } from "../admit/program";
import { OWN_CA_VARIABLES } from "../init/program";

interface OnNode {
  nonce: string;
}

function onNode<Input, F extends Fields>(
  role: Role,
  entry: string,
  variables: Variables<Input>,
  answer: F,
): ShellProgram<Input & OnNode, F> {
  const all = { ...variables, NONCE: ({ nonce }: OnNode) => nonce };
  return { entry, scripts: nodeScripts(role), variables: all, readsNodeSettings: true, answer };
}

const { pki } = ADMISSION;

/** `member` has the addresses of etcd's members, if it has a quorum. */
export const READ_KEYS = onNode("control-plane", "step_read_keys", {}, { pki, pending: yesOrNo, member: textList });

const BEGIN_VARIABLES: Variables<{ wantsAuthorities: boolean; ownAuthority?: OwnAuthority }> = {
  ...OWN_CA_VARIABLES,
  WANTS_AUTHORITIES: ({ wantsAuthorities }) => wantsAuthorities,
};
export const BEGIN_ROTATION = onNode("control-plane", "step_begin_rotation", BEGIN_VARIABLES, { pki });

const INSTALL_VARIABLES: Variables<Installation & { files: PkiFiles; listed: number; phase: string }> = {
  PKI_FILES: ({ files }) => files,
  REISSUES: ({ reissues }) => reissues,
  RESTARTS_FOR_KEYS: ({ restarts }) => restarts,
  LISTED: ({ listed }) => listed,
  PHASE: ({ phase }) => phase,
};
export const INSTALL_KEYS = onNode("control-plane", "step_install_keys", INSTALL_VARIABLES, {});

const FOLLOW_VARIABLES: Variables<Signing> = {
  CA_CERTIFICATE: ({ caCertificate }) => caCertificate,
  KEYS: ({ keys }) => keys,
};
export const followProgram = (role: Role): ShellProgram<Signing & OnNode> =>
  onNode(role, "step_follow_keys", FOLLOW_VARIABLES, {});

/** The component, and the member on which it works on the cluster. */
export interface OnCluster {
  role: Role;
  owner: string;
  member: Member;
}

const CLUSTER_WORK = [
  ...CLUSTER_SCRIPTS,
  ...["etcd/members", "static-pods/stored-data", "add-ons/rollouts", "certificates/kubelet-serving"],
  ...["steps/settle/readiness", "keys/kubelet", "keys/secrets", "keys/publication", "steps/keys/on-cluster"],
].map((name) => name.replace(/^(cluster\/)?/, "cluster/"));

function onCluster<Input, F extends Fields>(
  entry: string,
  variables: Variables<Input>,
  answer: F,
): ShellProgram<Input & OnCluster, F> {
  const shared: Variables<OnCluster> = {
    ROLE: ({ role }) => role,
    OWNER: ({ owner }) => owner,
    CLUSTER_ID: ({ member }) => member.clusterId,
    TIMEOUT_FACTOR: ({ member }) => timeoutFactorOf(member),
  };
  return { entry, scripts: CLUSTER_WORK, variables: { ...shared, ...variables }, answer };
}

const CHORE_VARIABLES: Variables<Chores> = {
  SECRET_PREFIX: ({ secretPrefix }) => secretPrefix,
  RENEWS_TOKENS: ({ renewsTokens = false }) => renewsTokens,
  AFTER_NEW_CA: ({ afterNewCa }) => afterNewCa,
};
export const DO_KEY_CHORES = onCluster("step_do_key_chores", CHORE_VARIABLES, { now: requiredText });

const CONFIRM_VARIABLES: Variables<{ addresses: Record<string, string>; keys: string; signsKubelets: boolean }> = {
  NODES: ({ addresses }) => Object.keys(addresses),
  ADDRESS_OF: ({ addresses }) => addresses,
  KEYS: ({ keys }) => keys,
  SIGN_KUBELET_CERTIFICATES: ({ signsKubelets }) => signsKubelets,
};
export const CONFIRM_FOLLOWERS = onCluster("step_confirm_followers", CONFIRM_VARIABLES, {});

export const LIST_DEPENDENTS = onCluster(
  "step_list_dependents",
  { SINCE: ({ since }: { since: string }) => since },
  { node: rowsOf("name", "created", "mark", "owner"), pod: textList, tokenSecret: textList },
);
