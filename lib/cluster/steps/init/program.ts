import { fromBase64 } from "../../../text/decode";
import type { Wishes } from "../../keys/wishes";
import { recordOfNewCluster } from "../../keys/wishes";
import type { Preparation } from "../../node/installed-program";
import { nodeScripts } from "../../node/scripts";
import type { Answer } from "../../shell/answer";
import { converted, requiredText } from "../../shell/answer";
import type { ShellProgram, Variables } from "../../shell/program";

export const IDENTITY_ANSWER = {
  cluster: requiredText,
  /** Of the machine on which `init` ran. */
  nonce: requiredText,
  caCertificate: converted(requiredText, fromBase64),
};

export type Identity = Answer<typeof IDENTITY_ANSWER>;

export const OWN_CA_VARIABLES: Variables<Pick<Wishes, "ownAuthority">> = {
  OWN_CA_CERTIFICATE: ({ ownAuthority }) => ownAuthority?.certificate,
  OWN_CA_KEY: ({ ownAuthority }) => ownAuthority?.privateKey,
};

export const INIT: ShellProgram<Preparation & Wishes & { offline: string[] }> = {
  entry: "step_init",
  scripts: nodeScripts("control-plane"),
  variables: {
    ...OWN_CA_VARIABLES,
    NONCE: ({ nonce }) => nonce,
    STAMP: ({ stamp }) => stamp,
    OFFLINE: ({ offline }) => offline,
    KEY_RECORD: (wishes) => JSON.stringify(recordOfNewCluster(wishes)),
  },
  readsNodeSettings: true,
  answer: IDENTITY_ANSWER,
};
