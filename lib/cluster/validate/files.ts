import { posix } from "node:path";
import * as z from "zod";
import { format, mapOf, whyNotLine } from "../../validation/formats";
import type { Problem } from "../../validation/problems";
import { quoted } from "../../validation/problems";
import { entriesOf, valueAt } from "../../validation/values";

const MAX_BYTES = 1024 * 1024;

/** Paths that are kept by others, with what to do instead. */
const RESERVED: Record<string, string> = {
  "/etc/kubernetes/manifests/kube-apiserver.yaml": "kubeadm keeps it; use apiServer",
  "/etc/kubernetes/manifests/kube-controller-manager.yaml": "kubeadm keeps it; use controllerManager",
  "/etc/kubernetes/manifests/kube-scheduler.yaml": "kubeadm keeps it; use scheduler",
  "/etc/kubernetes/manifests/etcd.yaml": "kubeadm keeps it; use etcd",
  "/etc/kubernetes/pki": "kubeadm keeps it; choose another folder",
  "/etc/containerd/config.toml": "use containerdConfig",
  "/etc/pulumi-kubeadm": "this package keeps it; choose another folder",
  "/var/lib/pulumi-kubeadm": "this package keeps it; choose another folder",
  "/opt/pulumi-kubeadm": "this package keeps it; choose another folder",
  "/var/lib/kubelet": "the kubelet keeps it; use kubelet.config or another folder",
  "/var/lib/etcd": "etcd keeps it; choose another folder",
};

export function whyNotAbsolutePath(path: string): string | undefined {
  if (!path.startsWith("/")) return "is not an absolute path";
  if (Buffer.byteLength(path) > 4095 || path.split("/").some((name) => Buffer.byteLength(name) > 255)) {
    return "is longer than Linux allows: 255 bytes a name and 4095 in all";
  }
  const normal = posix.normalize(path.trimEnd());
  return whyNotLine(path) ?? (normal === path ? undefined : `is not in its plain form: write ${quoted(normal)}`);
}

function whyNotFilePath(path: string): string | undefined {
  const malformed = whyNotAbsolutePath(path);
  if (malformed) return malformed;
  if (path.endsWith("/")) return "ends in a slash: give the path of a file";
  for (const [reserved, advice] of Object.entries(RESERVED)) {
    if (`${path}/`.startsWith(`${reserved}/`)) return `would change ${reserved}: ${advice}`;
    if (reserved.startsWith(`${path}/`)) return "is a folder: give the path of a file";
  }
  return undefined;
}

const mode = format((text) => (/^[0-7]{3,4}$/.test(text) ? undefined : "is not an octal mode such as 0644"));

export const files = mapOf(whyNotFilePath, z.strictObject({ content: z.string(), mode: mode.optional() }));

/** What is wrong with one machine's files taken together. */
export function fileSetProblems(set: unknown): Problem[] {
  const problems: Problem[] = [];
  let bytes = 0;
  for (const [path, file] of entriesOf(set)) {
    const content = valueAt(file, ["content"]);
    if (typeof content === "string") bytes += Buffer.byteLength(content);
    if (whyNotFilePath(path)) continue;
    for (let folder = posix.dirname(path); folder !== "/"; folder = posix.dirname(folder)) {
      if (valueAt(set, [folder]))
        problems.push({ path: [path], message: `lies under ${quoted(folder)}, which is also a file` });
    }
  }
  if (bytes > MAX_BYTES) {
    problems.push({
      path: [],
      message: "come to more than 1 MiB for one machine: fetch large files in preKubeadmCommands",
    });
  }
  return problems;
}
