// An audit log, which each tool has a switch for, as the files, flags and mounts that it takes here.

import { posix } from "node:path";
import { append, type Draft } from "../draft";
import { addFlags } from "./common";

export interface AuditLog {
  /** The policy's text. Without one, the metadata of every request is logged. */
  policy: unknown;
  path: string;
  /** The values of --audit-log-NAME. */
  limits: Record<string, string | number | undefined>;
}

export function addAuditLog(draft: Draft, { policy, path, limits }: AuditLog): void {
  const { controlPlane, notes } = draft;
  const [folder, logs] = ["/etc/kubernetes/audit", posix.dirname(path)];
  const metadata = { apiVersion: "audit.k8s.io/v1", kind: "Policy", rules: [{ level: "Metadata" }] };
  if (policy === undefined) notes.push("The audit log records each request's metadata. Its policy is in files.");
  controlPlane.files = { [`${folder}/policy.yaml`]: { content: policy ?? JSON.stringify(metadata) } };
  addFlags(controlPlane, "apiServer", {
    "audit-policy-file": `${folder}/policy.yaml`,
    "audit-log-path": path,
    ...Object.fromEntries(Object.entries(limits).map(([name, value]) => [`audit-log-${name}`, value])),
  });
  append(controlPlane, "apiServer.extraVolumes", [
    { name: "audit-policy", hostPath: folder, mountPath: folder },
    ...(path === "-" ? [] : [{ name: "audit-log", hostPath: logs, mountPath: logs, readOnly: false }]),
  ]);
}
