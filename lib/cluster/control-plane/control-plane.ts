import { Provider } from "@pulumi/kubernetes/provider";
import * as pulumi from "@pulumi/pulumi";
import { offerAdoptingProvider } from "../adopting-provider";
import type { ClusterOutputs } from "../args/cluster";
import type { ControlPlaneArgs } from "../args/control-plane";
import type { NodeStatus } from "../args/node";
import { recordLifetime } from "../lifetime";
import { controlPlaneDefaults } from "../remembered-defaults";
import { controlPlaneProblems } from "../validate/control-plane";
import { afterCheck, requireShape } from "../validate/when-checked";
import { clusterSettingsOf, controlPlaneComponent, peersOf } from "./inputs";
import { controlPlaneLifecycle } from "./lifecycle";
import { controlPlaneOutputs, lifetimeOf } from "./outputs";
import { caForJoins, signingOutput } from "./signing";

const KIND = "ControlPlane";

/**
 * A kubeadm cluster's control plane, with stacked etcd, on machines reached by SSH.
 *
 * @example
 * const controlPlane = new ControlPlane("prod", {
 *   version: "1.37.3",
 *   ssh: { user: "ubuntu", privateKey },
 *   nodes: { cp1: { host: "192.0.2.11" }, cp2: { host: "192.0.2.12" }, cp3: { host: "192.0.2.13" } },
 * });
 */
export class ControlPlane extends pulumi.ComponentResource {
  /** What a `WorkerPool` needs. It holds no credentials. */
  readonly cluster: ClusterOutputs;
  /** Each machine's Node, as of the last run. */
  readonly nodes: pulumi.Output<Record<string, NodeStatus>>;
  /**
   * An administrator's kubeconfig. It is secret, the same from run to run, and reissued well before it expires. Where the
   * API has no one address, it has a context `CLUSTER@NODE` for each member.
   */
  readonly kubeconfig: pulumi.Output<string>;
  /** The pause image, as kubeadm names it on the machines. */
  readonly pauseImage: pulumi.Output<string>;
  /** When the first of the control plane's certificates expires, as of the last run. RFC 3339. */
  readonly certificatesExpireAt: pulumi.Output<string>;

  readonly #makeProvider: () => Provider;
  #provider?: Provider;

  constructor(name: string, args: ControlPlaneArgs, opts?: pulumi.ComponentResourceOptions) {
    super(`pulumi-kubeadm:index:${KIND}`, name, {}, opts);
    requireShape(this, KIND, name, args);
    const whenChecked = afterCheck({
      resource: this,
      kind: KIND,
      name,
      args,
      cluster: () => this.cluster,
      problems: controlPlaneProblems,
    });
    const defaults = controlPlaneDefaults(this, name, args, whenChecked);
    const withSet = { ...args, defaults: defaults.name };
    const settings = clusterSettingsOf(this, name, withSet, whenChecked);
    const isRetained = opts?.retainOnDelete === true;
    const component = controlPlaneComponent(this, name, withSet, { settings, whenChecked, isRetained });
    const steps = controlPlaneLifecycle(component, peersOf(args, whenChecked));
    const signing = signingOutput(component, steps);
    const { cluster, providerKubeconfig, ...outputs } = controlPlaneOutputs(component, settings, steps, signing);
    const lifetime = lifetimeOf(steps, caForJoins(component, steps, signing));
    this.cluster = cluster;
    this.nodes = outputs.nodes;
    this.kubeconfig = outputs.kubeconfig;
    this.pauseImage = outputs.pauseImage;
    this.certificatesExpireAt = outputs.certificatesExpireAt;
    recordLifetime(cluster, {
      ...lifetime,
      controlPlane: isRetained ? undefined : this,
      isProtected: args.deletionProtection,
    });
    this.#makeProvider = () => {
      // Without clusterIdentifier, a new server address would replace every Kubernetes resource.
      const config = { kubeconfig: providerKubeconfig(), clusterIdentifier: cluster.id };
      const provider = new Provider(`${name}/provider`, config, { parent: this });
      recordLifetime(provider, lifetime);
      // Before 4.29 the SDK drops this setting, and the provider adopts without it.
      const adopting = { ...config, upsertExistingObjects: true };
      offerAdoptingProvider(provider, () => new Provider(`${name}/adopting-provider`, adopting, { parent: this }));
      return provider;
    };
    this.registerOutputs({ cluster, ...outputs, defaults });
  }

  /**
   * A Kubernetes provider for this cluster, made on first use. It works before any pod network does. Where the API has no
   * one address, each run gives it a member that is up.
   */
  get provider(): Provider {
    this.#provider ??= this.#makeProvider();
    return this.#provider;
  }
}
