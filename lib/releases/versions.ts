import * as semver from "semver";
import { quoted } from "../validation/problems";

/** The minors of Kubernetes 1 that the package supports. An older one is refused and a newer one gets a warning. */
export const OLDEST_MINOR = 34;
export const NEWEST_MINOR = 38;

/** How many minors a kubelet may be behind the API server. */
export const MAX_SKEW = 3;

function exactVersion(text: string): string | undefined {
  return (text.includes("+") ? null : semver.valid(text.trim())) ?? undefined;
}

/** An exact version without blanks or a leading v: "1.37.3". */
export function parseVersion(text: string): string {
  const version = exactVersion(text);
  if (version === undefined) throw new Error(`${quoted(text)} is not an exact version such as 1.37.3`);
  return version;
}

/** The minor as a number: 37 for "1.37.3". */
export function minorOf(version: string): number {
  return semver.minor(parseVersion(version));
}

/** What other tools put after a release's number. Any other suffix may be a pre-release, or a build on a mirror. */
const SUFFIXES: [tool: string, suffix: RegExp][] = [
  ["k3s", /[-+]k3s/],
  ["RKE1", /^-rancher/],
  ["RKE2", /[-+]rke2/],
  ["k0s", /[-+]k0s/],
  ["EKS", /^[-+]eks/],
  ["GKE", /^[-+]gke/],
  ["apt or rpm", /^(-[\d*]|~|\+(ds|dfsg))/],
];

function whyNotUpstreamSpelling(text: string): string | undefined {
  // A package's version may start with an epoch, and has a tilde before a pre-release.
  const parts = /^(?:\d+:)?v?(\d+\.\d+\.\d+)(?:[-~]((?:alpha|beta|rc)\.\d+))?(.*)$/.exec(text.trim());
  const [, release, preRelease, suffix = ""] = parts ?? [];
  const [tool] = SUFFIXES.find(([, pattern]) => pattern.test(suffix)) ?? [];
  return tool && `is how ${tool} spells a version: write ${quoted([release, preRelease].filter(Boolean).join("-"))}`;
}

export function whyNotExactVersion(text: string, example: string): string | undefined {
  const foreign = whyNotUpstreamSpelling(text);
  if (foreign) return foreign;
  if (exactVersion(text) !== undefined) return undefined;
  if (/^v?\d+\.\d+$/.test(text.trim())) return `has no patch number: give an exact version such as ${example}`;
  return `is not an exact version such as ${example}`;
}

export function whyNotKubernetesVersion(text: string): string | undefined {
  const inexact = whyNotExactVersion(text, "1.37.3");
  if (inexact) return inexact;
  const supported = `use 1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}`;
  if (semver.major(parseVersion(text)) !== 1) return `is not a version of Kubernetes: ${supported}`;
  return minorOf(text) < OLDEST_MINOR ? `is too old: ${supported}` : undefined;
}

export function versionWarning(version: string): string | undefined {
  if (minorOf(version) <= NEWEST_MINOR) return undefined;
  return `Kubernetes ${parseVersion(version)} is newer than this package knows (1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}). It may work; look for an update of pulumi-kubeadm.`;
}

/** Why a pool's kubelets may not run at one version in a cluster at another. */
export function whyNotPoolVersion(pool: string, cluster: string): string | undefined {
  if (semver.gt(parseVersion(pool), parseVersion(cluster))) {
    return `is newer than the cluster's ${quoted(cluster)}: upgrade the control plane first`;
  }
  if (minorOf(cluster) - minorOf(pool) <= MAX_SKEW) return undefined;
  return `is more than ${MAX_SKEW} minors behind the cluster's ${quoted(cluster)}: upgrade this pool first`;
}
