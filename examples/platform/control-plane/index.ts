import * as pulumi from "@pulumi/pulumi";
import * as kubeadm from "pulumi-kubeadm";

const config = new pulumi.Config();

const controlPlane = new kubeadm.ControlPlane("shared", {
  deletionProtection: true,
  version: "1.37.3",
  ssh: { user: config.require("sshUser"), privateKey: config.requireSecret("sshKey") },
  nodes: { cp1: { host: "192.0.2.11" }, cp2: { host: "192.0.2.12" }, cp3: { host: "192.0.2.13" } },
});

// All that a pool needs to know. It holds no credentials.
export const cluster = controlPlane.cluster;
export const kubeconfig = controlPlane.kubeconfig;
