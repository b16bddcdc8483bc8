// What the control plane's `settle` applies to the cluster, awaits, and removes once it is no longer wanted.
// add-ons.sh does that for every entry of `addOnsOf`.
import { createHash } from "node:crypto";
import { toYaml } from "../../text/serialize";
import { valueAt } from "../../validation/values";
import type { Membership } from "../membership/membership";
import { clusterConfiguration, kubeProxyConfiguration } from "../node/kubeadm";
import { isDualStack, withoutIPv6 } from "../plan/families";
import type { ComponentPlan } from "../plan/plan";
import { podNetworkOf } from "../pod-network/catalog";
import { flannelFollower, flannelSettings } from "../pod-network/flannel";
import type { PodNetworkKind } from "../pod-network/kind";
import type { Variables } from "../shell/program";
import type { Scalar } from "../shell/variables";
import { dnsSettings } from "./dns";
import { policySweeper } from "./network-policy";
import { isWanted, OPTIONAL_ADD_ONS, optionalObjects } from "./optional";

export interface AddOn {
  /** Its name in the ledger. */
  name: string;
  /** As progress lines name it. */
  title: string;
  /** As KIND/NAME, in kube-system. Its new pods must stay up, or the change is rolled back. */
  workload: string;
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
    "kube-proxy": kubeProxy ? digest(isDualStack(cluster) ? [kubeProxy, cluster.podSubnet] : kubeProxy) : "none",
    coredns: digest(clusterConfiguration(plan).dns ?? {}),
  };
}

function kubeProxyAddOn(plan: ComponentPlan): AddOn {
  const name = "kube-proxy";
  const metadata = { namespace: "kube-system", name };
  return {
    name,
    title: name,
    workload: `daemonset/${name}`,
    objects: [
      { apiVersion: "apps/v1", kind: "DaemonSet", metadata },
      { apiVersion: "v1", kind: "ConfigMap", metadata },
    ],
    appliedByKubeadm: true,
    digest: plan.cluster.kubeProxyMode === "none" ? undefined : kubeadmAddOnDigests(plan)[name],
  };
}

/** A hand edit of the objects lasts until they change here, or until `reconcile` does. */
const objectsDigest = (objects: object[], { args }: ComponentPlan): string =>
  digestOf([asList(objects), args.reconcile]);

function podNetworkAddOn(network: PodNetworkKind, plan: ComponentPlan): AddOn {
  const objects = network.objects(plan.cluster);
  const workload = `daemonset/${network.daemonSet}`;
  return { name: network.name, title: "the pod network", workload, objects, digest: objectsDigest(objects, plan) };
}

/** Those without which no node is Ready, in the order in which they are applied. CoreDNS comes later, in coredns.sh. */
export function addOnsOf(plan: ComponentPlan): AddOn[] {
  const network = podNetworkOf(plan.cluster);
  return [kubeProxyAddOn(plan), ...(network ? [podNetworkAddOn(network, plan)] : [])];
}

function optionalAddOnsOf(plan: ComponentPlan): AddOn[] {
  return OPTIONAL_ADD_ONS.map((addOn) => {
    const { argument: name, title, workload } = addOn;
    const objects = optionalObjects(addOn, plan);
    return { name, title, workload, objects, digest: isWanted(addOn, plan) ? objectsDigest(objects, plan) : undefined };
  });
}

/** The ledger's entries for CoreDNS. "corefile" says whether the Corefile is ours. */
export function dnsDigests(plan: ComponentPlan): { coredns: string; corefile: string } {
  const { coredns } = kubeadmAddOnDigests(plan);
  const settings = dnsSettings(plan);
  if (!settings) return { coredns, corefile: "none" };
  return { coredns: digestOf([coredns, settings, plan.args.reconcile]), corefile: digestOf(settings) };
}

function variablesFor(listOf: (plan: ComponentPlan) => AddOn[]): Variables<Membership> {
  const each = (plan: ComponentPlan, value: (addOn: AddOn) => Scalar): Record<string, Scalar> =>
    Object.fromEntries(listOf(plan).map((addOn) => [addOn.name, value(addOn)]));
  return {
    ADD_ONS: ({ plan }) => addOnsOf(plan).map(({ name }) => name),
    KUBEADM_ADD_ONS: ({ plan }) =>
      addOnsOf(plan).flatMap(({ name, appliedByKubeadm }) => (appliedByKubeadm ? name : [])),
    ADD_ON_TITLE: ({ plan }) => each(plan, ({ title }) => title),
    ADD_ON_WORKLOAD: ({ plan }) => each(plan, ({ workload }) => workload),
    ADD_ON_OBJECTS: ({ plan }) => each(plan, ({ objects }) => asList(objects)),
    ADD_ON_DIGEST: ({ plan }) => ({ ...each(plan, ({ digest }) => digest ?? "none"), ...dnsDigests(plan) }),
    DNS: ({ plan }) => valueAt(clusterConfiguration(plan), ["dns", "disabled"]) !== true,
    DNS_UPSTREAMS: ({ plan }) => dnsSettings(plan)?.upstreams,
    DNS_ZONES: ({ plan }) => dnsSettings(plan)?.zones,
  };
}

const OWN_SCRIPTS = ["add-ons", "coredns", "default-corefile"].map((name) => `cluster/add-ons/${name}`);

/** What a new cluster's `network` step needs. */
export const ADD_ON_SCRIPTS = [...OWN_SCRIPTS, "cluster/add-ons/rollouts"];
export const ADD_ON_VARIABLES = variablesFor(addOnsOf);

/** What the control plane's `settle` needs beside rollouts.sh, which every `settle` has. */
export const ALL_ADD_ON_SCRIPTS = [
  ...OWN_SCRIPTS,
  ...["add-ons/optional", "add-ons/chores", "local-storage/storage-class", "pod-network/flannel-backend"].map(
    (name) => `cluster/${name}`,
  ),
];

/** The daemons as they stay until every node has IPv6. */
function ipv4Objects(plan: ComponentPlan): Record<string, string> {
  const ipv4 = { ...plan, cluster: withoutIPv6(plan.cluster) };
  const daemons = [...addOnsOf(ipv4), ...optionalAddOnsOf(ipv4)].filter(({ workload }) =>
    workload.startsWith("daemonset/"),
  );
  return Object.fromEntries(daemons.map(({ name, objects }) => [name, asList(objects)]));
}

export const ALL_ADD_ON_VARIABLES: Variables<Membership> = {
  ...variablesFor((plan) => [...addOnsOf(plan), ...optionalAddOnsOf(plan)]),
  OPTIONAL_ADD_ONS: () => OPTIONAL_ADD_ONS.map(({ argument }) => argument),
  POLICY_SWEEPER: ({ plan }) => JSON.stringify(policySweeper(plan)),
  FLANNEL_SETTINGS: ({ plan }) => flannelSettings(plan.cluster),
  IPV4_OBJECTS: ({ plan }) => (isDualStack(plan.cluster) ? ipv4Objects(plan) : {}),
  IPV4_FLANNEL_SETTINGS: ({ plan }) => flannelSettings(withoutIPv6(plan.cluster)),
  FLANNEL_FOLLOWER: ({ plan }) => JSON.stringify(flannelFollower(plan.cluster)),
};
