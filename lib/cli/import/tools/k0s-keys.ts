// The keys of a k0sctl.yaml that are not mapped. The defaults are those that `k0sctl init --k0s` writes.

import type { OtherKeys } from "../files/account";
import { WHY } from "./reasons";

const CONFIG = "spec.k0s.config";
const inConfig = (patterns: string): string => patterns.replace(/\S+/g, `${CONFIG}.spec.$&`);

const CONFIG_DEFAULTS: OtherKeys["defaults"] = {
  "api.port": 6443,
  "api.k0sApiPort": 9443,
  "api.tunneledNetworkingMode": false,
  "*.ca.expiresAfter": "87600h0m0s",
  "*.ca.certificatesExpireAfter": "8760h0m0s",
  "storage.etcd.ca": /^87600?h0m0s$/,
  "installConfig.users": /^(etcd|kube-apiserver|konnectivity-server|kube-scheduler)$/,
  "konnectivity.adminPort": 8133,
  "konnectivity.agentPort": 8132,
  "network.kuberouter.autoMTU": true,
  "network.kuberouter.hairpin": "Enabled",
  "network.kuberouter.metricsPort": 8080,
  "network.kuberouter": /^(0|false)$/,
  "network.kubeProxy.*": /^(0s?|false|0\.0\.0\.0:10249)$/,
  "network.nodeLocalLoadBalancing.type": "EnvoyProxy",
  "network.nodeLocalLoadBalancing.envoyProxy": /^(7443|7132)$/,
  "network.controlPlaneLoadBalancing.type": "Keepalived",
  "podSecurityPolicy.defaultPolicy": "00-k0s-privileged",
  "storage.type": "etcd",
  "telemetry.enabled": true,
  "images.default_pull_policy": "IfNotPresent",
  "extensions.storage.type": "external_storage",
  "extensions.storage.create_default_storage_class": false,
  "extensions.helm.concurrencyLevel": 5,
};

export const K0S_KEYS: OtherKeys = {
  defaults: {
    "metadata.user": "admin",
    "spec.hosts.uploadBinary": false,
    "spec.hosts.dataDir": "/var/lib/k0s",
    "spec.k0s.dynamicConfig": false,
    "spec.k0s.versionChannel": "stable",
    "spec.options.wait.enabled": true,
    "spec.options.drain.gracePeriod": /^2m(0s)?$/,
    "spec.options.drain.skipWaitForDeleteTimeout": "0s",
    "spec.options.drain": true,
    "spec.options.evictTaint": /^(false|NoExecute|k0sctl\.k0sproject\.io\/evict=true)$/,
    "spec.options.concurrency.limit": 30,
    "spec.options.concurrency.uploads": 5,
    [`${CONFIG}.metadata.name`]: "k0s",
    ...Object.fromEntries(Object.entries(CONFIG_DEFAULTS).map(([pattern, value]) => [inConfig(pattern), value])),
  },
  reasons: [
    ["spec.hosts.localhost", "Every machine is reached over SSH, also your own. Give its address in host."],
    [
      "spec.hosts.openSSH spec.hosts.ssh",
      "Your ssh config is not read. Give the user, the key and any bastion in ssh.",
    ],
    ["spec.hosts.privateInterface", "Choose a node's address with nodeIP, or all of them with nodeSubnet."],
    ["spec.hosts.files spec.hosts.hooks", WHY.commands],
    ["spec.hosts.environment", "Only a proxy is passed on, with httpProxy, and one for all machines of a component."],
    [
      "spec.hosts.dataDir spec.hosts.kubeletRootDir",
      "To move data, set containerdConfig.root or the kubelet's root-dir: see docs/owned-settings.md.",
    ],
    ["spec.options.drain spec.options.evictTaint", WHY.drain],
    [
      `spec.hosts.*inary* spec.hosts.*k0s* spec.hosts.*K0s spec.hosts.os spec.options spec.k0s.dynamicConfig spec.k0s.versionChannel metadata ${CONFIG}.metadata`,
      WHY.toolOnly,
    ],
    [inConfig("telemetry installConfig api.k0sApiPort podSecurityPolicy"), WHY.toolOnly],
    [
      inConfig("konnectivity api.tunneledNetworkingMode"),
      "There is no tunnel. The control plane must reach the nodes directly: see docs/hosts.md.",
    ],
    [
      inConfig("api.address api.onlyBindToAddress storage.etcd.peerAddress"),
      "Each control-plane node serves on its own nodeIP.",
    ],
    [inConfig("api.port"), "API servers listen on port 6443. Give clients another in externalEndpoint."],
    [inConfig("storage"), WHY.etcd],
    [inConfig("images"), WHY.images],
    [inConfig("extensions"), WHY.addOns],
    [
      inConfig("featureGates"),
      "Give feature-gates in the extraArgs of each program, and in kubelet.config.featureGates.",
    ],
    [inConfig("workerProfiles"), "No host uses this profile. Give its values in a pool's kubelet.config."],
    [inConfig("network.kubeProxy.ipvs"), WHY.ipvs],
    [inConfig("network.kubeProxy"), "Give this as a field of kubeProxyConfig, if the cluster has kube-proxy."],
    [
      inConfig("network.nodeLocalLoadBalancing"),
      "Without controlPlaneEndpoint, each node has the loopback proxy, which needs no settings.",
    ],
    [
      inConfig("network.controlPlaneLoadBalancing"),
      "virtualIP is one address, and needs no other settings: see docs/bare-metal.md.",
    ],
    [inConfig("network.dualStack"), "Dual-stack is off. To have it, add an IPv6 range to podSubnet and serviceSubnet."],
    [inConfig("network"), WHY.network],
  ],
};
