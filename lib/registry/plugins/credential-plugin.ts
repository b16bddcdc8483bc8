import type { Problem } from "../../validation/problems";
import type { ProviderProgram } from "../registry";

/**
 * A cloud whose registries hand out short-lived tokens, which a kubelet credential provider fetches on each node.
 * `Auth` is the resolved value of the cloud's argument on `PrivateRegistry`. Hosts arrive trimmed and in lower case.
 */
export interface CredentialPlugin<Auth = unknown> {
  /** The provider's release files. */
  readonly program: Omit<ProviderProgram, "env">;
  /** The hosts that it serves, in words that can follow "needs". */
  readonly hostForms: string;
  serves(host: string): boolean;
  /** What is wrong with the argument, with paths below it. Parts of it may be UNKNOWN. */
  problems(auth: unknown): Problem[];
  /** What works today but deserves a word. Parts of the argument may be UNKNOWN. */
  warnings(auth: unknown): string[];
  holdsCredentials(auth: Auth): boolean;
  /** The provider's environment. */
  env(host: string, auth: Auth): Record<string, string>;
  /** The least access policy that lets a node pull, in the cloud's own language. */
  pullPolicy(host: string): string | undefined;
}
