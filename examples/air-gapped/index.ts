// First fill the site's mirrors from a machine that has internet (see docs/registries.md):
//   npx pulumi-kubeadm artifacts --version 1.37.3 --image-repository REGISTRY_HOST/k8s --download mirror
import * as pulumi from "@pulumi/pulumi";
import * as kubeadm from "pulumi-kubeadm";

const config = new pulumi.Config();
const siteCA = config.require("siteCA");

const registry = new kubeadm.PrivateRegistry("site", {
  host: config.require("registryHost"),
  basic: { username: config.require("registryUser"), password: config.requireSecret("registryPassword") },
  caCertificate: siteCA,
  // Workloads keep their image names: nginx:1.29 is found at REGISTRY_HOST/hub/library/nginx:1.29.
  mirrorOf: { "docker.io": "hub" },
});

const site = {
  ssh: { user: config.require("sshUser"), privateKey: config.requireSecret("sshKey") },
  downloadMirror: config.require("downloadMirror"),
  trustedCAs: [siteCA],
  registries: [registry.registry],
};

const controlPlane = new kubeadm.ControlPlane("main", {
  deletionProtection: true,
  ...site,
  version: "1.37.3",
  imageRepository: pulumi.interpolate`${registry.host}/k8s`,
  nodes: { cp1: { host: config.require("controlPlaneHost") } },
});

new kubeadm.WorkerPool("general", {
  deletionProtection: true,
  ...site,
  cluster: controlPlane.cluster,
  nodes: { w1: { host: config.require("workerHost") } },
});

export const kubeconfig = controlPlane.kubeconfig;
