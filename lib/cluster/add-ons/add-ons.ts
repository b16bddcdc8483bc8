// What the control plane's `settle` applies to the cluster, awaits, and removes once it is no longer wanted.
// add-ons.sh does that for every entry of `addOnsOf`.
import { createHash } from "node:crypto";
import { toYaml } from "../../text/serialize";
import { valueAt } from "../../validation/values";
import type { Membership } from "../membership/membership";
import { clusterConfiguration, kubeProxyConfiguration } from "../node/kubeadm";
import type { ComponentPlan } from "../plan/plan";
import { podNetworkOf } from "../pod-network/catalog";
import type { PodNetworkKind } from "../pod-network/kind";
import type { Variables } from "../shell/program";
import type { Scalar } from "../shell/variables";

export interface AddOn {
  /** Its name in the ledger. */
  name: string;
  /** As progress lines name it. */
  title: string;
  /** In kube-system. Its new pods must stay up, or the change is rolled back. */
  daemonSet: string;
  /** What is applied, and later deleted. */
  objects: object[];
  /** kubeadm's phase of this name applies it, and `objects` only names what to delete. */
  appliedByKubeadm?: boolean;
  /** Of its settings, by which the ledger knows whether to apply it again. Absent if it is not wanted. */
  digest?: string;
}

const digestOf = (settings: object): string => createHash("sha256").update(toYaml(settings)).digest("hex").slice(0, 16);
const asList = (items: object[]): string => JSON.stringify({ apiVersion: "v1", kind: "List", items });

/** The digests of the add-ons that kubeadm makes, which an adopted cluster already has. */
export function kubeadmAddOnDigests(plan: ComponentPlan): { "kube-proxy": string; coredns: string } {
  const { cluster } = plan;
  const kubeProxy = kubeProxyConfiguration(plan);
  const digest = (settings: unknown): string => digestOf([cluster.version, cluster.imageRepository, settings]);
  return {
    "kube-proxy": kubeProxy ? digest(kubeProxy) : "none",
    coredns: digest(clusterConfiguration(plan).dns ?? {}),
  };
}

function kubeProxyAddOn(plan: ComponentPlan): AddOn {
  const name = "kube-proxy";
  const metadata = { namespace: "kube-system", name };
  return {
    name,
    title: name,
    daemonSet: name,
    objects: [
      { apiVersion: "apps/v1", kind: "DaemonSet", metadata },
      { apiVersion: "v1", kind: "ConfigMap", metadata },
    ],
    appliedByKubeadm: true,
    digest: plan.cluster.kubeProxyMode === "none" ? undefined : kubeadmAddOnDigests(plan)[name],
  };
}

function podNetworkAddOn(network: PodNetworkKind, { cluster, args }: ComponentPlan): AddOn {
  const objects = network.objects(cluster);
  // A hand edit of the objects lasts until they change here, or until `reconcile` does.
  const digest = digestOf([asList(objects), args.reconcile]);
  return { name: network.name, title: "the pod network", daemonSet: network.daemonSet, objects, digest };
}

/** In the order in which they are applied. CoreDNS comes later, in coredns.sh. */
export function addOnsOf(plan: ComponentPlan): AddOn[] {
  const network = podNetworkOf(plan.cluster);
  return [kubeProxyAddOn(plan), ...(network ? [podNetworkAddOn(network, plan)] : [])];
}

function perAddOn(value: (addOn: AddOn) => Scalar): (membership: Membership) => Record<string, Scalar> {
  return ({ plan }) => Object.fromEntries(addOnsOf(plan).map((addOn) => [addOn.name, value(addOn)]));
}

export const ADD_ON_SCRIPTS = ["cluster/add-ons/add-ons", "cluster/add-ons/coredns", "cluster/add-ons/rollouts"];

export const ADD_ON_VARIABLES: Variables<Membership> = {
  ADD_ONS: ({ plan }) => addOnsOf(plan).map(({ name }) => name),
  KUBEADM_ADD_ONS: ({ plan }) => addOnsOf(plan).flatMap(({ name, appliedByKubeadm }) => (appliedByKubeadm ? name : [])),
  ADD_ON_TITLE: perAddOn(({ title }) => title),
  ADD_ON_WORKLOAD: perAddOn(({ daemonSet }) => `daemonset/${daemonSet}`),
  ADD_ON_OBJECTS: perAddOn(({ objects }) => asList(objects)),
  ADD_ON_DIGEST: (membership) => ({
    ...perAddOn(({ digest }) => digest ?? "none")(membership),
    coredns: kubeadmAddOnDigests(membership.plan).coredns,
  }),
  DNS: ({ plan }) => valueAt(clusterConfiguration(plan), ["dns", "disabled"]) !== true,
};
