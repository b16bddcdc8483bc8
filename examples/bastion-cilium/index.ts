// The Kubernetes provider cannot use an SSH bastion. Keep a tunnel open while Pulumi or kubectl runs:
//   ssh -N -D 1080 USER@BASTION
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import * as kubeadm from "pulumi-kubeadm";

const config = new pulumi.Config();
const login = { user: config.require("sshUser"), privateKey: config.requireSecret("sshKey") };

const site = {
  ssh: {
    ...login,
    proxy: { ...login, host: config.require("bastionHost"), hostKey: config.require("bastionHostKey") },
  },
  // SSH uses the management network, 10.0.0.0/24. The cluster uses each machine's second interface.
  nodeSubnet: "10.1.0.0/24",
};

const controlPlane = new kubeadm.ControlPlane("metal", {
  deletionProtection: true,
  ...site,
  version: "1.37.3",
  nodes: { cp1: { host: "10.0.0.11" }, cp2: { host: "10.0.0.12" }, cp3: { host: "10.0.0.13" } },
  podNetwork: "none",
  kubeProxyMode: "none",
  kubeconfigProxyUrl: "socks5://127.0.0.1:1080",
});
const { cluster, provider } = controlPlane;

// A node that lacks only a pod network counts as healthy, so the pool and Cilium need not wait for each other.
new kubeadm.WorkerPool("general", {
  deletionProtection: true,
  ...site,
  cluster,
  nodes: { w1: { host: "10.0.0.21" }, w2: { host: "10.0.0.22" } },
});

new k8s.helm.v3.Release(
  "cilium",
  {
    name: "cilium",
    namespace: "kube-system",
    chart: "cilium",
    version: config.require("ciliumVersion"),
    repositoryOpts: { repo: "https://helm.cilium.io" },
    values: {
      // Each node's range then comes from podSubnet.
      ipam: { mode: "kubernetes" },
      // Without kube-proxy, Cilium has to be told where nodes find the API.
      kubeProxyReplacement: true,
      k8sServiceHost: cluster.apiHost,
      k8sServicePort: cluster.apiPort,
    },
  },
  { provider },
);

export const kubeconfig = controlPlane.kubeconfig;
