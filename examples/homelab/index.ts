import * as pulumi from "@pulumi/pulumi";
import * as kubeadm from "pulumi-kubeadm";

const config = new pulumi.Config();

const controlPlane = new kubeadm.ControlPlane("home", {
  version: "1.37.3",
  // With no key given, the SSH agent logs in.
  ssh: { user: config.require("sshUser") },
  nodes: { box: { host: config.require("host") } },
  // Without kubeadm's taint, ordinary pods run here.
  taints: [],
});

new kubeadm.NginxIngress("ingress", { controller: "nginx-ingress" }, { provider: controlPlane.provider });

export const kubeconfig = controlPlane.kubeconfig;
