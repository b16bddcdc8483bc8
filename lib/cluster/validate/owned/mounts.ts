// A static pod sees only the machine's folders that are mounted in it.

import type { Problem } from "../../../validation/problems";
import { quoted } from "../../../validation/problems";
import { itemsOf, UNKNOWN, valueAt } from "../../../validation/values";
import { DEFAULTS } from "../../plan/defaults";
import { flagsIn } from "./rules";

/** What kubeadm mounts in the API server, read-only. */
const GIVEN = [
  "/etc/kubernetes/pki",
  "/etc/ssl/certs",
  "/etc/pki",
  "/etc/ca-certificates",
  "/usr/share/ca-certificates",
  "/usr/local/share/ca-certificates",
];

/** The API server's flags that name a file which it cannot start without. */
export const FILES_READ = [
  "admission-control-config-file",
  "audit-policy-file",
  "audit-webhook-config-file",
  "authentication-config",
  "authentication-token-webhook-config-file",
  "authorization-config",
  "authorization-webhook-config-file",
  "egress-selector-config-file",
  "encryption-provider-config",
  "oidc-ca-file",
  "token-auth-file",
  "tracing-config-file",
];

/** The innermost first. Undefined where they cannot be known: a patch may add some. */
function mountsOf(pod: unknown): { path: string; readOnly: boolean }[] | undefined {
  const volumes = valueAt(pod, ["extraVolumes"]);
  const own = itemsOf(volumes).map((volume) => ({
    path: valueAt(volume, ["mountPath"]),
    readOnly: valueAt(volume, ["readOnly"]),
  }));
  if (volumes === UNKNOWN || valueAt(pod, ["patch"]) !== undefined || own.some(({ path }) => typeof path !== "string"))
    return undefined;
  return [
    ...own.map(({ path, readOnly = DEFAULTS.readOnly }) => ({
      path: String(path).replace(/\/$/, ""),
      readOnly: readOnly === true,
    })),
    ...GIVEN.map((path) => ({ path, readOnly: true })),
  ].sort((a, b) => b.path.length - a.path.length);
}

export function mountProblems(apiServer: unknown): Problem[] {
  const mounts = mountsOf(apiServer);
  if (!mounts) return [];
  return flagsIn(valueAt(apiServer, ["extraArgs"])).flatMap(({ index, name, value }) => {
    if (typeof value !== "string" || !value.startsWith("/")) return [];
    const mount = mounts.find(({ path }) => `${value}/`.startsWith(`${path}/`));
    const problem = (why: string): Problem[] => [
      { path: ["extraArgs", index], message: `sets ${name} to ${quoted(value)}, ${why}` },
    ];
    if (FILES_READ.includes(name) && !mount)
      return problem("which the API server cannot see: mount its folder with extraVolumes");
    if (name === "audit-log-path" && mount?.readOnly)
      return problem(
        `which lies in the read-only mount ${quoted(mount.path)}: mount a folder for the log with readOnly: false`,
      );
    return [];
  });
}
