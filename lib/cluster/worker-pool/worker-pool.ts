import * as pulumi from "@pulumi/pulumi";
import type { NodeStatus } from "../args/node";
import type { WorkerPoolArgs } from "../args/worker-pool";
import { poolDefaults } from "../remembered-defaults";
import { afterCheck, requireShape } from "../validate/when-checked";
import { workerPoolProblems } from "../validate/worker-pool";
import { clusterOfPool, offerOfCluster, withoutLateFields, workerPoolComponent } from "./inputs";
import { workerPoolLifecycle } from "./lifecycle";

const KIND = "WorkerPool";

/**
 * Worker nodes of a cluster, on machines reached by SSH.
 *
 * @example
 * new WorkerPool("general", {
 *   cluster: controlPlane.cluster,
 *   ssh: { user: "ubuntu", privateKey },
 *   nodes: { w1: { host: "192.0.2.21" }, w2: { host: "192.0.2.22", labels: { disk: "ssd" } } },
 * });
 */
export class WorkerPool extends pulumi.ComponentResource {
  /** Each machine's Node, as of the last run. */
  readonly nodes: pulumi.Output<Record<string, NodeStatus>>;
  /** How many were Ready at the end of the last run. */
  readonly readyNodes: pulumi.Output<number>;
  /** How many had by then been Ready for `minReadySeconds`. */
  readonly availableNodes: pulumi.Output<number>;

  constructor(name: string, args: WorkerPoolArgs, opts?: pulumi.ComponentResourceOptions) {
    super(`pulumi-kubeadm:index:${KIND}`, name, {}, opts);
    requireShape(this, KIND, name, args);
    const whenChecked = afterCheck({
      resource: this,
      kind: KIND,
      name,
      args: withoutLateFields(args),
      cluster: () => args.cluster,
      problems: workerPoolProblems,
    });
    const cluster = offerOfCluster(args, whenChecked);
    const defaults = poolDefaults(this, name, args, { cluster, whenChecked });
    const isRetained = opts?.retainOnDelete === true;
    const component = workerPoolComponent(
      this,
      name,
      { ...args, defaults: defaults.name },
      { whenChecked, isRetained },
    );
    const outcome = workerPoolLifecycle(component, (roster) => clusterOfPool(component, args, whenChecked, roster));
    this.nodes = outcome.nodes;
    this.readyNodes = outcome.nodes.apply((nodes) => Object.values(nodes).filter((node) => node.ready).length);
    this.availableNodes = outcome.availableNodes;
    const { nodes, readyNodes, availableNodes } = this;
    this.registerOutputs({ nodes, readyNodes, availableNodes, defaults });
  }
}
