// containerd's settings that the package relies on, and those of containerd 1, which containerd 2 passes over in silence.

import type { Problem } from "../../../validation/problems";
import { pathText, quoted } from "../../../validation/problems";
import { entriesOf, itemsOf, valueAt } from "../../../validation/values";
import { fieldProblems, only, type Rule } from "./rules";

const OLD = "io.containerd.grpc.v1.cri";
const IMAGES = "io.containerd.cri.v1.images";
const RUNTIME = "io.containerd.cri.v1.runtime";

const STAYED = [
  "disable_tcp_service",
  "enable_tls_streaming",
  "stream_idle_timeout",
  "stream_server_address",
  "stream_server_port",
  "x509_key_pair_streaming",
];
const MOVED_TO_IMAGES = [
  "disable_snapshot_annotations",
  "discard_unpacked_layers",
  "image_decryption",
  "image_pull_progress_timeout",
  "image_pull_with_sync_fs",
  "max_concurrent_downloads",
  "registry",
  "snapshotter",
  "stats_collect_period",
];

export const CONTAINERD_RULES: Rule[] = [
  {
    names: ["grpc.address"],
    works: only("/run/containerd/containerd.sock", "/var/run/containerd/containerd.sock"),
    otherwise: "but the kubelet and crictl use /run/containerd/containerd.sock: remove it",
  },
];

/** `path` is below the old plugin's name. */
function whereItWent(path: string[]): string {
  const key = path.at(-1) as string;
  if (key === "sandbox_image") return "the pause image follows imageRepository, so remove it";
  return `remove it to keep what runs now, or write ${pathText(["plugins", ...(MOVED_TO_IMAGES.includes(key) ? [IMAGES, key] : [RUNTIME, ...path])])}`;
}

function oldKeyProblems(config: unknown): Problem[] {
  return [OLD, "cri"].flatMap((plugin) =>
    entriesOf(valueAt(config, ["plugins", plugin]))
      .filter(([key]) => !STAYED.includes(key))
      .flatMap(([key, value]) => (key === "containerd" ? entriesOf(value).map(([inner]) => [key, inner]) : [[key]]))
      .map((path) => ({
        path: ["plugins", plugin, ...path],
        message: `is a key of containerd 1, which containerd 2 would ignore: ${whereItWent(path)}`,
      })),
  );
}

function disabledPluginProblems(config: unknown): Problem[] {
  return itemsOf(valueAt(config, ["disabled_plugins"])).flatMap((name, index) =>
    typeof name === "string" && [OLD, IMAGES, RUNTIME, "cri"].includes(name)
      ? [{ path: ["disabled_plugins", index], message: `is ${quoted(name)}, which the kubelet needs: remove it` }]
      : [],
  );
}

export function ownedContainerdProblems(config: unknown): Problem[] {
  return [
    ...fieldProblems(config, CONTAINERD_RULES, undefined),
    ...oldKeyProblems(config),
    ...disabledPluginProblems(config),
  ];
}
