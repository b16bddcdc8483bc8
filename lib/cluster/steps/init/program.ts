import { fromBase64 } from "../../../text/decode";
import type { Preparation } from "../../node/installed-program";
import { nodeScripts } from "../../node/scripts";
import type { Answer } from "../../shell/answer";
import { converted, requiredText } from "../../shell/answer";
import type { ShellProgram } from "../../shell/program";

export const IDENTITY_ANSWER = {
  cluster: requiredText,
  /** Of the machine on which `init` ran. */
  nonce: requiredText,
  caCertificate: converted(requiredText, fromBase64),
};

export type Identity = Answer<typeof IDENTITY_ANSWER>;

export const INIT: ShellProgram<Preparation & { offline: string[] }> = {
  entry: "step_init",
  scripts: nodeScripts("control-plane"),
  variables: { NONCE: ({ nonce }) => nonce, STAMP: ({ stamp }) => stamp, OFFLINE: ({ offline }) => offline },
  readsNodeSettings: true,
  answer: IDENTITY_ANSWER,
};
