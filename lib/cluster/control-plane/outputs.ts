// From what a ControlPlane's steps have reported to its outputs.

import * as pulumi from "@pulumi/pulumi";
import { orForeseen } from "../../pulumi/internals/sdk";
import { DEFAULT_PORT, sshEndpoint } from "../../ssh/address";
import { cleanSsh } from "../../ssh/login";
import { mapValues } from "../../text/order";
import type { ClusterMember, ClusterOutputs } from "../args/cluster";
import type { NodeStatus } from "../args/node";
import type { NodeComponent } from "../component";
import type { Signing } from "../keys/keyring";
import type { Lifetime } from "../lifetime";
import type { ClusterSettings } from "../plan/plan";
import { readAnswer } from "../shell/answer";
import { targetsByName } from "../steps/init/resource";
import type { Facts } from "../steps/prepare/facts";
import type { PrepareSteps } from "../steps/prepare/resource";
import { ADMIN_ANSWER } from "../steps/settle/program";
import { CLUSTER_SCHEMA_VERSION } from "../validate/worker-pool";
import { foreseenKubeconfig } from "./foreseen-kubeconfig";
import type { Access } from "./kubeconfig";
import { kubeconfig } from "./kubeconfig";
import type { ControlPlaneSteps } from "./lifecycle";
import { hostForProvider } from "./live-member";

export interface ControlPlaneOutputs {
  cluster: ClusterOutputs;
  nodes: pulumi.Output<Record<string, NodeStatus>>;
  kubeconfig: pulumi.Output<string>;
  /** For the Kubernetes providers. A call may dial the members. */
  providerKubeconfig(): pulumi.Output<string>;
  pauseImage: pulumi.Output<string>;
  certificatesExpireAt: pulumi.Output<string>;
}

/** The listed machines, some of which may have yet to join. */
function listedMachines(prepared: PrepareSteps): pulumi.Output<Record<string, ClusterMember>> {
  const machines = pulumi.all([targetsByName(prepared), prepared.facts]).apply(([targets, facts]) => {
    const entries = Object.entries(targets).map(([name, { host, ssh }]) => {
      const { port = DEFAULT_PORT, hostKey, proxy } = cleanSsh(ssh);
      const bastion = proxy?.hostKey && { bastionKeys: { [sshEndpoint(proxy.host, proxy.port)]: proxy.hostKey } };
      return [name, { host, port, ...(hostKey && { hostKey }), ...bastion, nodeIP: facts[name]?.nodeIP }];
    });
    return Object.fromEntries(entries) as Record<string, ClusterMember>;
  });
  return pulumi.unsecret(machines);
}

export function controlPlaneOutputs(
  component: NodeComponent,
  settings: pulumi.Output<ClusterSettings>,
  { lastRun, prepared, init, outcome }: ControlPlaneSteps,
  signing: pulumi.Output<Signing>,
): ControlPlaneOutputs {
  // Returned from an `apply`, the value would bring its dependencies only in an update, and `pulumi up --plan` would fail.
  const onceSettled = <T>(value: pulumi.Output<T>): pulumi.Output<T> =>
    pulumi.all([value, outcome.nodes]).apply(([known]) => known as T);
  const members = onceSettled(listedMachines(prepared));
  const admin = outcome.printed.apply((stdout) => readAnswer(ADMIN_ANSWER, stdout));
  const cluster = {
    ...component.clusterSettings,
    schemaVersion: pulumi.output(CLUSTER_SCHEMA_VERSION),
    id: init.identity.cluster,
    caCertificate: signing.caCertificate,
    keys: signing.keys,
    settled: onceSettled(settings.version),
    members,
  } as ClusterOutputs;
  const access = pulumi
    .all([component.plan, signing.caCertificate, admin])
    .apply(([plan, caCertificate, credentials]): Access => ({ plan, caCertificate, credentials }));
  const hosts = members.apply((all) => mapValues(all, ({ host }) => host));
  const kubeconfigBy = (
    make: (access: Access, hosts: Record<string, string>) => string | Promise<string>,
    options: { withMembers: boolean },
  ): pulumi.Output<string> =>
    orForeseen(
      pulumi.all([access, hosts]).apply(async ([known, hosts]) => make(known, hosts)),
      () => foreseenKubeconfig(component, signing.caCertificate, lastRun, options),
    );
  return {
    cluster,
    nodes: outcome.nodes,
    kubeconfig: kubeconfigBy((known, all) => kubeconfig(known, Object.values(all)[0] as string, all), {
      withMembers: true,
    }),
    providerKubeconfig: () =>
      kubeconfigBy(async (known, all) => kubeconfig(known, await hostForProvider(component.resource, known, all)), {
        withMembers: false,
      }),
    pauseImage: pulumi.unsecret(
      onceSettled(prepared.facts).apply((facts) => (Object.values(facts)[0] as Facts).pauseImage),
    ),
    certificatesExpireAt: pulumi.unsecret(admin.apply(({ expiry }) => expiry.toSorted()[0] as string)),
  };
}

/** What pools and ingresses in the same program learn of the control plane. */
export function lifetimeOf(
  { claim, prepared, init, converged, departed }: ControlPlaneSteps,
  caCertificate: pulumi.Output<string>,
): Lifetime {
  return {
    init: init.resource,
    claim: pulumi.unsecret(claim.ownership.claim),
    run: {
      machines: listedMachines(prepared),
      member: pulumi.unsecret(init.member.name),
      caCertificate,
      converged,
      settled: departed,
    },
  };
}
