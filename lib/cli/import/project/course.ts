// Decides between adopting the cluster and making a new one, and sets the arguments that follow from that.

import * as semver from "semver";
import { OLDEST_MINOR, whyNotKubernetesVersion } from "../../../releases/versions";
import type { Draft } from "../draft";
import { Lookup } from "../lookup";

/** For a new cluster whose old version cannot be used. It is the version of the manual's examples. */
const NEW_VERSION = "1.37.3";

/** Networks whose work flannel does, and whether they enforce NetworkPolicies. */
const REPLACED: Record<string, boolean> = {
  flannel: false,
  canal: true,
  calico: true,
  "kube-router": true,
  weave: true,
};

/** The upstream release in a version such as v1.30.4-rancher1-1 or 1.34.1+k0s.0. */
function releaseOf(text: string): string | undefined {
  return /^v?(\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)\.\d+)?)/.exec(text)?.[1];
}

/** Returns whether the cluster is adopted. */
export function setCourse(draft: Draft): boolean {
  const minor = semver.coerce(draft.version)?.minor;
  if (minor !== undefined && minor < OLDEST_MINOR) {
    const advice =
      draft.obstacles.length === 0 ? ". Upgrade it with its own tool and import again, and it can be adopted" : "";
    draft.obstacles.push(`it runs Kubernetes 1.${minor}, and this package needs 1.${OLDEST_MINOR} or later${advice}`);
  }
  const release = releaseOf(draft.version ?? "");
  const version = release && !whyNotKubernetesVersion(release) ? release : undefined;
  const adopt = draft.obstacles.length === 0;
  const asked = new Lookup(
    "config",
    "kubernetesVersion",
    "the exact version that kubectl version shows for the server",
  );
  draft.controlPlane = { version: version ?? (adopt ? asked : NEW_VERSION), ...draft.controlPlane };
  if (adopt) keepWhatRuns(draft);
  else startAnew(draft, version === undefined);
  return adopt;
}

function keepWhatRuns(draft: Draft): void {
  const { flannel, metricsServer, localStorage, dns, ...args } = draft.controlPlane;
  draft.controlPlane = { ...args, encryptSecrets: args.encryptSecrets ?? false, podNetwork: "none" };
  const addOns = Object.entries({
    [`the pod network${draft.network ? ` (${draft.network})` : ""}`]: true,
    "metrics-server": metricsServer,
    "local volumes": localStorage,
    "CoreDNS's servers": JSON.stringify(dns ?? {}).includes('["'),
    "the ingress": draft.ingress,
  }).flatMap(([name, runs]) => (runs ? [name] : []));
  draft.ingress = undefined;
  draft.notes.push(`What runs in the cluster stays as it is, and is yours to update: ${addOns.join(", ")}.`);
}

function startAnew(draft: Draft, isOtherVersion: boolean): void {
  const { controlPlane, network = "other", notes, todo } = draft;
  if (draft.machines.length > 0)
    todo.push(
      "nodes lists the old cluster's machines. Put in new ones, or reimage these first: see docs/migrating.md.",
    );
  if (controlPlane.imageRepository !== undefined)
    todo.push("Fill imageRepository with the images that this package runs: see docs/registries.md.");
  if (isOtherVersion) {
    notes.push(
      `The new cluster runs Kubernetes ${NEW_VERSION}. Check that your workloads and any extraArgs fit that version.`,
    );
  }
  if (controlPlane.controlPlaneEndpoint !== undefined) {
    todo.push(
      "controlPlaneEndpoint must lead to the new machines before the first up. Without it, nodes use a proxy of their own.",
    );
  }
  if (controlPlane.externalCloudProvider === true) {
    todo.push("Install the cloud's controller with controlPlane.provider. Nodes take no ordinary pods until it runs.");
    if (controlPlane.metricsServer) notes.push("Beside a cloud controller, metrics-server is yours to install.");
    controlPlane.metricsServer = undefined;
  }
  if (!Object.hasOwn(REPLACED, network) || controlPlane.kubeProxyMode === "none") {
    controlPlane.podNetwork = "none";
    controlPlane.flannel = undefined;
    todo.push(`Install your pod network with controlPlane.provider, as examples/bastion-cilium does.`);
  } else if (REPLACED[network]) {
    controlPlane.networkPolicy = true;
    notes.push(
      `flannel with networkPolicy takes the place of ${network}, and enforces Kubernetes' own NetworkPolicies only. To go on with ${network}, set podNetwork to "none" and install it.`,
    );
  }
}
