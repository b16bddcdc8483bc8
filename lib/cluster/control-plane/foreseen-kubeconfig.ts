// A preview does not know what `settle` will print, so every edit would make the kubeconfig unknown, and Pulumi would show
// every Kubernetes resource as changed. But `settle` hands out the same certificate until that is due for renewal.

import { X509Certificate } from "node:crypto";
import type * as pulumi from "@pulumi/pulumi";
import { knownValue } from "../../pulumi/checked-arguments";
import { hasUnknown } from "../../validation/values";
import type { ControlPlaneArgs } from "../args/control-plane";
import type { NodeComponent } from "../component";
import { sortedNames } from "../plan/lanes";
import type { ClusterSettings, ComponentPlan, NodePlan } from "../plan/plan";
import type { LastComponent } from "../preview/last-run";
import { readAnswer } from "../shell/answer";
import { ADMIN_ANSWER } from "../steps/settle/program";
import type { Credentials } from "./kubeconfig";
import { kubeconfig } from "./kubeconfig";

/** admin.sh reissues it when less than 200 days are left. One more allows for the time between a preview and its update. */
const KEPT_FOR_MS = 201 * 24 * 3600 * 1000;

/** The credentials that the next `settle` will report, if they will be those that it reported last. */
function lastingCredentials(last: LastComponent, now: number): Credentials | undefined {
  if (last.settlement === undefined) return undefined;
  const admin = readAnswer(ADMIN_ANSWER, last.settlement);
  const { validTo } = new X509Certificate(Buffer.from(admin.clientCertificate, "base64"));
  return Date.parse(validTo) - now > KEPT_FOR_MS ? admin : undefined;
}

/** The plan of the member that the last kubeconfig names, if the last run finished on every node. */
function settledFirstMember({ nodes }: LastComponent): NodePlan | undefined {
  const online = sortedNames([...nodes.keys()])
    .flatMap((name) => nodes.get(name) ?? [])
    .filter(({ machine }) => !machine.offline);
  return online.every(({ isApplied, isMember }) => isApplied && isMember) ? online[0]?.request?.plan : undefined;
}

/**
 * The last kubeconfig, if this run will end with the same. With a known kubeconfig, the Kubernetes provider dials the API in
 * the preview, and some resources fail if it is down. So there is none for the runs that mend a cluster: those that follow a
 * failed one, and those with a change to `reconcile`.
 */
export async function foreseenKubeconfig(
  component: NodeComponent,
  caCertificate: pulumi.Output<string>,
  lastRun: Promise<LastComponent | undefined>,
): Promise<string | undefined> {
  const last = await lastRun;
  const [lastPlan, credentials] = last ? [settledFirstMember(last), lastingCredentials(last, Date.now())] : [];
  const first = [...component.nodePlans.keys()].find((name) => !component.offline.includes(name));
  if (!lastPlan || !credentials || first !== lastPlan.name) return undefined;

  const { externalEndpoint, kubeconfigProxyUrl, reconcile, nodes } = component.args as ControlPlaneArgs;
  const inputs = [
    component.clusterSettings,
    { externalEndpoint, kubeconfigProxyUrl, reconcile },
    nodes[first]?.host,
    caCertificate,
  ];
  const known = await knownValue(inputs);
  if (hasUnknown(known)) return undefined;
  const [cluster, args, host, ca] = known as [ClusterSettings, ComponentPlan["args"], string, string];
  const next = kubeconfig({ role: "control-plane", cluster, args }, host, ca, credentials);
  const isSame = next === kubeconfig(lastPlan, lastPlan.node.host, ca, credentials);
  return isSame && args.reconcile === lastPlan.args.reconcile ? next : undefined;
}
