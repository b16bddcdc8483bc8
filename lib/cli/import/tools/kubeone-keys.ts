// The keys of a KubeOne manifest that are not mapped. Its defaults are those of pkg/apis/kubeone/v1beta2/defaults.go.

import type { OtherKeys } from "../files/account";
import { WHY } from "./reasons";

export const KUBEONE_KEYS: OtherKeys = {
  defaults: {
    "*.hosts.sshAgentSocket": "env:SSH_AUTH_SOCK",
    "kubeone_*.type": /^/,
    "kubeone_*.sensitive": /^/,
    "kubeone_*.value.*.ssh_agent_socket": "env:SSH_AUTH_SOCK",
    "kubeone_*.value.*.bastion_port": 22,
    "*.hosts.bastionPort": 22,
    "*.hosts.isLeader": false,
    "clusterNetwork.cni.canal.mtu": 1450,
    "clusterNetwork.cni.*.*": false,
    "clusterNetwork.podSubnetIPv6": "fd01::/48",
    "clusterNetwork.serviceSubnetIPv6": "fd02::/120",
    "clusterNetwork.nodeCIDRMaskSizeIPv6": 64,
    "cloudProvider.disableBundledCSIDrivers": false,
    "features.*.enable": false,
    "features.coreDNS.replicas": 2,
    "features.coreDNS.deployPodDisruptionBudget": true,
    "features.nodeLocalDNS.deploy": true,
    "systemPackages.configureRepositories": true,
    "registryConfiguration.insecureRegistry": false,
    "addons.enable": false,
  },
  reasons: [
    ["*.hosts.sshCertFile kubeone_*.value.*.ssh_cert_file", WHY.sshCertificate],
    ["*.hosts.sshAgentSocket", "The agent is found through SSH_AUTH_SOCK. For another, set ssh.agentSocketPath."],
    [
      "*.hosts.bastion* kubeone_*.value.*.bastion*",
      "No bastion is named, so this is not used. To have one, set ssh.proxy.",
    ],
    [
      "*.hosts.ipv6Addresses clusterNetwork.*IPv6",
      "Only a dual-stack cluster uses this, with one IPv6 address a node in nodeIP.",
    ],
    ["*.hosts.isLeader *.hosts.operatingSystem systemPackages", WHY.toolOnly],
    [
      "dynamicWorkers kubeone_workers controlPlane.nodeSets machineController operatingSystemManager",
      "The package makes no machines. Make them with Pulumi and pass them as nodes, as AwsMachines does: see docs/aws.md.",
    ],
    ["kubeone_*", WHY.toolOnly],
    ["*.value *.type *.sensitive", "KubeOne does not read this output. Nothing needs to take its place."],
    ["cloudProvider", WHY.cloud],
    ["clusterNetwork.cni", WHY.network],
    ["addons helmReleases", WHY.addOns],
    ["features.coreDNS features.nodeLocalDNS", WHY.dns],
    ["features.encryptionProviders", "To encrypt Secrets with your own configuration, see docs/keys.md."],
    [
      "features.podSecurityPolicy features.dynamicAuditLog features.podPresets",
      "Kubernetes no longer has this. For Pod Security and an audit log, set hardening.",
    ],
    [
      "features.staticAuditLog features.openidConnect",
      "The feature is not turned on. To have it, see docs/changes.md.",
    ],
    ["features", "Put its configuration in files, and name that in apiServer.extraArgs and extraVolumes."],
    ["registryConfiguration.insecureRegistry containerRuntime.containerd.registries.*.tlsConfig", WHY.insecure],
    [
      "containerRuntime.containerd.registries",
      "A PrivateRegistry logs in with basic or ecr, and takes a mirror's path in mirrorOf.",
    ],
    ["containerRuntime.containerd.sandboxImage assetConfiguration", WHY.images],
    ["proxy", "No proxy's URL is given, so this is not used. To have one, set httpProxy."],
  ],
};
