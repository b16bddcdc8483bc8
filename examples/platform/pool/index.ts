// Bring up ../control-plane first, and destroy it last.
import * as pulumi from "@pulumi/pulumi";
import * as kubeadm from "pulumi-kubeadm";

const config = new pulumi.Config();
const user = config.require("sshUser");
const platform = new pulumi.StackReference(config.require("controlPlaneStack"));

const pool = new kubeadm.WorkerPool("batch", {
  deletionProtection: true,
  cluster: platform.requireOutput("cluster") as pulumi.Output<kubeadm.Cluster>,
  ssh: { user, privateKey: config.requireSecret("sshKey") },
  controlPlaneSsh: { user, privateKey: config.requireSecret("controlPlaneSshKey") },
  // Pinned, so that this stack decides when its nodes are drained for an upgrade.
  version: "1.37.3",
  labels: { "example.com/pool": "batch" },
  nodes: { batch1: { host: "192.0.2.31" }, batch2: { host: "192.0.2.32" } },
});

export const nodes = pool.nodes;
