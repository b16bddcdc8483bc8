import * as pulumi from "@pulumi/pulumi";
import * as kubeadm from "pulumi-kubeadm";

const config = new pulumi.Config();

// On EC2, set neither key and attach `pullPolicy` to the instance role. Elsewhere, set the keys of a user that has it.
const ecr = new kubeadm.PrivateRegistry("ecr", {
  host: config.require("ecrHost"),
  ecr: { accessKeyId: config.get("accessKeyId"), secretAccessKey: config.getSecret("secretAccessKey") },
});

const site = {
  ssh: { user: config.require("sshUser"), privateKey: config.requireSecret("sshKey") },
  registries: [ecr.registry],
};

// With `imagePath` set, the cluster's own images come from ECR too. To see which to copy there:
//   npx pulumi-kubeadm artifacts --version 1.37.3 --image-repository ECR_HOST/IMAGE_PATH
const imagePath = config.get("imagePath");

const controlPlane = new kubeadm.ControlPlane("main", {
  ...site,
  version: "1.37.3",
  imageRepository: imagePath ? pulumi.interpolate`${ecr.host}/${imagePath}` : undefined,
  nodes: { cp1: { host: config.require("controlPlaneHost") } },
});

new kubeadm.WorkerPool("general", {
  ...site,
  cluster: controlPlane.cluster,
  nodes: { w1: { host: config.require("workerHost") } },
});

export const kubeconfig = controlPlane.kubeconfig;
export const pullPolicy = ecr.pullPolicy;
