// Makes a component from the arguments that a program in another language has sent.
import * as pulumi from "@pulumi/pulumi";
import type { ControlPlaneArgs } from "../cluster/args/control-plane";
import type { WorkerPoolArgs } from "../cluster/args/worker-pool";
import { ControlPlane } from "../cluster/control-plane/control-plane";
import { WorkerPool } from "../cluster/worker-pool/worker-pool";
import { NginxIngress } from "../ingress/nginx-ingress";
import type { PrivateRegistryArgs } from "../registry/args";
import { PrivateRegistry } from "../registry/private-registry";
import { controlPlaneOf, rememberControlPlane } from "./control-planes";

type Options = pulumi.ComponentResourceOptions;
type Made = Promise<pulumi.provider.ConstructResult>;

async function controlPlane(name: string, inputs: pulumi.Inputs, options: Options): Made {
  const made = new ControlPlane(name, inputs as ControlPlaneArgs, options);
  await rememberControlPlane(made);
  const { urn, cluster, nodes, kubeconfig, pauseImage, certificatesExpireAt } = made;
  return { urn, state: { cluster, nodes, kubeconfig, pauseImage, certificatesExpireAt } };
}

async function workerPool(name: string, inputs: pulumi.Inputs, options: Options): Made {
  const own = await controlPlaneOf(inputs.cluster);
  const args = { ...inputs, cluster: own?.cluster ?? inputs.cluster } as WorkerPoolArgs;
  const { urn, nodes, readyNodes, availableNodes } = new WorkerPool(name, args, options);
  return { urn, state: { nodes, readyNodes, availableNodes } };
}

async function privateRegistry(name: string, inputs: pulumi.Inputs, options: Options): Made {
  const { urn, registry, host, pullPolicy } = new PrivateRegistry(name, inputs as PrivateRegistryArgs, options);
  return { urn, state: { registry, host, pullPolicy } };
}

/** `cluster` stands for TypeScript's `provider: controlPlane.provider`. */
async function nginxIngress(name: string, { cluster, ...args }: pulumi.Inputs, options: Options): Made {
  const providers = cluster === undefined ? options.providers : await providersFor(name, cluster, options);
  const { urn, className, namespace, serviceName, addresses } = new NginxIngress(name, args, { ...options, providers });
  return { urn, state: { className, namespace, serviceName, addresses } };
}

async function providersFor(name: string, cluster: unknown, options: Options): Promise<Options["providers"]> {
  const title = `NginxIngress ${JSON.stringify(name)}`;
  if (options.providers && "kubernetes" in options.providers) {
    throw new pulumi.RunError(`${title} has both \`cluster\` and a Kubernetes provider. Give it one of them.`);
  }
  const own = await controlPlaneOf(cluster);
  if (!own) {
    const advice = "For any other cluster, leave it out and give a Kubernetes provider in the option `providers`.";
    throw new pulumi.RunError(`${title}: cluster is not that of a ControlPlane in this program. ${advice}`);
  }
  return { kubernetes: own.provider };
}

const COMPONENTS = new Map([
  ["pulumi-kubeadm:index:ControlPlane", controlPlane],
  ["pulumi-kubeadm:index:WorkerPool", workerPool],
  ["pulumi-kubeadm:index:PrivateRegistry", privateRegistry],
  ["pulumi-kubeadm:index:NginxIngress", nginxIngress],
]);

export async function construct(name: string, type: string, inputs: pulumi.Inputs, options: Options): Made {
  const make = COMPONENTS.get(type);
  if (!make) throw new pulumi.RunError(`There is no ${type}. The components are ${[...COMPONENTS.keys()].join(", ")}.`);
  return make(name, inputs, options);
}
