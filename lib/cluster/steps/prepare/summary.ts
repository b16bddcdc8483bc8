// A node's settings as comments in an input of its `prepare`, so that `pulumi preview --diff` shows the changed lines.
// That input is plain in state, so it must hold no secret.

import { createHash } from "node:crypto";
import * as pulumi from "@pulumi/pulumi";
import { stringify } from "yaml";
import { isSensitiveKey } from "../../../validation/sensitive-keys";
import { isMap, merge } from "../../../validation/values";

const SECRET = "[secret]";
const NEVER_SHOWN = new Set(["ssh", "controlPlaneSsh", "knownHosts", "deletionProtection"]);
/** Text that is long, or that tends to hold a password which nobody marked as secret. */
const DIGESTED = new Set(["content", "script", "afterSnapshot", "preKubeadmCommands", "trustedCAs", "config"]);
const MAX_TEXT = 300;
const MAX_SUMMARY = 32_000;

/** The input with each secret Output in it replaced. It is not secret itself. */
export function maskSecrets(input: unknown): pulumi.Output<unknown> {
  return pulumi.output(masked(input));
}

function masked(input: unknown): unknown {
  if (pulumi.Output.isInstance(input)) {
    return pulumi.output(pulumi.isSecret(input)).apply((secret) => (secret ? SECRET : input));
  }
  if (input instanceof Promise) return input.then(masked);
  if (Array.isArray(input)) return input.map(masked);
  if (!isMap(input)) return input;
  const shown = Object.entries(input).filter(([key]) => !NEVER_SHOWN.has(key));
  return Object.fromEntries(shown.map(([key, value]) => [key, masked(value)]));
}

function digest(text: string): string {
  return `sha256:${createHash("sha256").update(text).digest("hex").slice(0, 12)}`;
}

function shorten(value: unknown, key = ""): unknown {
  if (Array.isArray(value)) return value.map((item) => shorten(item, key));
  if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, shorten(item, name)]));
  if (typeof value !== "string" || value === SECRET) return value;
  if (isSensitiveKey(key)) return SECRET;
  return DIGESTED.has(key) || value.length > MAX_TEXT ? digest(value) : value.replace(/:\/\/[^/]*@/g, `://${SECRET}@`);
}

/** Takes the results of `maskSecrets`. */
export function summarize(shared: unknown, node: unknown): string {
  const text = stringify(shorten(merge(shared, node)), {
    sortMapEntries: true,
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });
  const lines = text.slice(0, MAX_SUMMARY).trimEnd().split("\n");
  return lines.map((line) => `# ${line}\n`).join("");
}
