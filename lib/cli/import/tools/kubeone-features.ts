// What a KubeOne manifest says of the control plane's programs.

import { type Draft, put } from "../draft";
import type { Entry } from "../files/entry";
import { addAuditLog } from "./audit-log";
import { addFlags, enablePlugins } from "./common";

export function mapComponents({ controlPlane }: Draft, root: Entry): void {
  const components = root.at("controlPlaneComponents");
  for (const pod of ["apiServer", "controllerManager", "scheduler"]) {
    const gates = Object.entries(components.at(pod, "featureGates").textMap()).map((pair) => pair.join("="));
    addFlags(controlPlane, pod, components.at(pod, "flags").textMap());
    addFlags(controlPlane, pod, { "feature-gates": gates.join(",") || undefined });
  }
  const ciphers = (pod: string): string | undefined => root.at("tlsCipherSuites", pod).texts().join(",") || undefined;
  addFlags(controlPlane, "apiServer", { "tls-cipher-suites": ciphers("apiServer") });
  addFlags(controlPlane, "etcd", {
    "cipher-suites": ciphers("etcd"),
    "quota-backend-bytes": components.at("etcd", "quotaBackendBytes").text(),
    "auto-compaction-retention": components.at("etcd", "autoCompactionRetention").text(),
    "auto-compaction-mode": components.at("etcd", "autoCompactionMode").text(),
  });
}

export function mapFeatures(draft: Draft, features: Entry): void {
  const isOn = (name: string): boolean | undefined => features.at(name, "enable").isOn();
  draft.controlPlane.metricsServer = isOn("metricsServer") ?? true;
  put(draft.controlPlane, "clusterConfiguration.dns.imageRepository", features.at("coreDNS", "imageRepository").text());
  if (isOn("alwaysPullImages")) enablePlugins(draft, ["AlwaysPullImages"]);
  if (isOn("encryptionProviders")) {
    draft.notes.push(
      "KubeOne encrypts Secrets with a file of its own. A new cluster gets a new key. An adopted one keeps that file, through the flag and the mount that the first up names.",
    );
  }
  if (isOn("staticAuditLog")) {
    const audit = features.at("staticAuditLog", "config");
    addAuditLog(draft, {
      policy: audit.at("policyFilePath").file("file"),
      path: audit.at("logPath").text() ?? "/var/log/kubernetes/audit.log",
      limits: {
        maxage: audit.at("logMaxAge").number() ?? 30,
        maxbackup: audit.at("logMaxBackup").number() ?? 3,
        maxsize: audit.at("logMaxSize").number() ?? 100,
      },
    });
  }
  if (!isOn("openidConnect")) return;
  const oidc = (key: string): string | undefined => features.at("openidConnect", "config", key).text();
  addFlags(draft.controlPlane, "apiServer", {
    "oidc-issuer-url": oidc("issuerUrl"),
    "oidc-client-id": oidc("clientId") ?? "kubernetes",
    "oidc-username-claim": oidc("usernameClaim") ?? "sub",
    "oidc-username-prefix": oidc("usernamePrefix") ?? "oidc:",
    "oidc-groups-claim": oidc("groupsClaim") ?? "groups",
    "oidc-groups-prefix": oidc("groupsPrefix") ?? "oidc:",
    "oidc-required-claim": oidc("requiredClaim"),
    "oidc-signing-algs": oidc("signingAlgs") ?? "RS256",
    "oidc-ca-file": oidc("caFile"),
  });
}
