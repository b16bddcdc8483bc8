import { generateKeyPairSync } from "node:crypto";
import { rootCertificates } from "node:tls";
import { pathText } from "../../../lib/validation/problems";

export const certificate = `${rootCertificates[0]}\n`;
export const privateKey = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();

const blob = Buffer.concat([Buffer.from("\0\0\0\x0bssh-ed25519\0\0\0\x20"), Buffer.alloc(32, 7)]);
export const hostKey = `ssh-ed25519 ${blob.toString("base64")}`;

export const lines = (problems) => problems.map(({ path, message }) => `${pathText(path)} ${message}`);

export const cluster = {
  schemaVersion: 1,
  id: "id",
  name: "prod",
  version: "1.37.3",
  caCertificate: certificate,
  podSubnet: "10.244.0.0/16",
  serviceSubnet: "10.96.0.0/12",
  dnsDomain: "cluster.local",
  apiHost: "127.0.0.1",
  apiPort: 7445,
  podNetwork: "flannel",
  kubeProxyMode: "iptables",
  signKubeletCertificates: true,
  externalCloudProvider: false,
  settled: "stamp",
  members: { cp1: { host: "192.0.2.11", port: 22, nodeIP: "192.0.2.11" } },
};

const settings = {
  ssh: { user: "ubuntu", port: 2222, privateKey, hostKey, proxy: { host: "Bastion.example.com", password: "x" } },
  kubelet: { config: { maxPods: 200 }, extraArgs: [{ name: "v", value: "2" }] },
  labels: { "example.com/disk": "ssd", empty: "" },
  annotations: { "Example.com/note": "any text\n" },
  taints: [
    { key: "gpu", value: "yes", effect: "NoSchedule" },
    { key: "gpu", effect: "NoExecute" },
  ],
  files: { "/etc/kubernetes/audit.yaml": { content: "rules: []", mode: "0644" } },
};

const group = {
  ...settings,
  nodes: {
    a: { ...settings, host: "10.96.0.9", nodeIP: "192.0.2.21", id: "i-1", providerID: "aws:///eu-west-1a/i-1" },
    "b.example.com": { host: "2001:db8::2", offline: true },
    c: { host: "10.96.0.9", ssh: { port: 2223 } },
  },
  owner: "project/stack/name",
  wipe: false,
  nodeSubnet: "192.0.2.0/24",
  registries: [{ schemaVersion: 1, host: "registry.example.com", config: "{}" }],
  httpProxy: { url: "http://me:p%40ss@proxy.example.com:3128", noProxy: [".example.com", "10.0.0.0/8"] },
  trustedCAs: [certificate],
  downloadMirror: "https://mirror.example.com/k8s/",
  componentVersions: { containerd: "v2.1.4", runc: "1.3.0" },
  containerdConfig: { debug: { level: "info" } },
  preKubeadmCommands: ["true"],
  ignorePreflightErrors: ["NumCPU"],
  drain: { timeoutSeconds: 60, force: true },
  maintenance: { revision: "2026-01", script: "true", reboot: true },
  timeoutFactor: 3,
  reconcile: "1",
};

/** Valid arguments that use every field. */
export const fullPool = {
  ...group,
  cluster,
  controlPlaneSsh: { user: "admin" },
  version: "1.34.0",
  maxUnavailable: 2,
  minReadySeconds: 0,
};

export const fullControlPlane = {
  ...group,
  version: " v1.37.3\n",
  clusterName: "prod",
  controlPlaneEndpoint: "api.example.com:6443",
  externalEndpoint: "[2001:db8::1]:443",
  kubeconfigProxyUrl: "socks5://localhost:1080",
  certSANs: ["*.example.com", "192.0.2.1", "2001:db8::1"],
  podSubnet: "172.16.0.0/24",
  serviceSubnet: "10.96.0.0/28",
  dnsDomain: "k8s.internal",
  podNetwork: "flannel",
  kubeProxyMode: "nftables",
  kubeProxyConfig: { conntrack: { maxPerCore: 0 } },
  imageRepository: "registry.example.com:5000/k8s/images",
  apiServer: { extraVolumes: [{ name: "audit", hostPath: "/var/log/", mountPath: "/audit", readOnly: false }] },
  controllerManager: { extraArgs: [{ name: "node-cidr-mask-size-ipv4", value: "26" }] },
  scheduler: { patch: { metadata: { labels: { gone: null } } } },
  etcd: {},
  clusterConfiguration: { certificateValidityPeriod: "24h", etcd: { local: { imageTag: "3.6.5" } } },
  encryptSecrets: false,
  signKubeletCertificates: false,
};
