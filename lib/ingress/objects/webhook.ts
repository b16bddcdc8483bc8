// The webhook, and the Ingress that proves it.
//
// The provider does not retry a write that a webhook fails, but the controller retries its own: it keeps trying to put
// its address in the status of each Ingress. So a probe Ingress is let past the webhook, and the write of its status is
// sent through it. Once the probe has an address, the API server has reached the webhook, trusted it and been answered.

import type { types } from "@pulumi/kubernetes";
import type { Input } from "@pulumi/pulumi";
import { digest, flagValue, ingressNames, type SettingsWith } from "../settings";
import { AWAIT_ADDRESS, AWAIT_NOTHING } from "./awaiting";
import type { MetadataOptions } from "./metadata";

type Webhook = types.input.admissionregistration.v1.ValidatingWebhook;

const PROBE_LABEL = "pulumi-kubeadm/probe";
const CLASS_ANNOTATION = "kubernetes.io/ingress.class";

export function webhooks(settings: SettingsWith, caBundle: Input<string>): Webhook[] {
  const { namespace } = settings;
  const service = { namespace, name: ingressNames(settings).admissionService, path: "/networking/v1/ingresses" };
  const common = { admissionReviewVersions: ["v1"], sideEffects: "None", failurePolicy: "Fail" };
  const ingresses = { apiGroups: ["networking.k8s.io"], apiVersions: ["v1"] };
  const ownClass = { name: "own-class", expression: ofClass(settings.className) };
  const isProbe = `request.namespace == "${namespace}" && ${has("labels", PROBE_LABEL)}`;
  return [
    {
      ...common,
      name: "validate.nginx.ingress.kubernetes.io",
      clientConfig: { service, caBundle },
      rules: [{ ...ingresses, resources: ["ingresses"], operations: ["CREATE", "UPDATE"] }],
      matchConditions: [ownClass, { name: "not-the-probe", expression: `!(${isProbe})` }],
    },
    {
      ...common,
      name: "probe.nginx.ingress.kubernetes.io",
      clientConfig: { service, caBundle },
      rules: [{ ...ingresses, resources: ["ingresses/status"], operations: ["UPDATE"] }],
      namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
      objectSelector: { matchLabels: { [PROBE_LABEL]: "webhook" } },
      matchConditions: [ownClass],
    },
  ];
}

/** In CEL: the Ingress names this class, or none. A controller that is down then blocks no other's Ingresses. */
function ofClass(className: string): string {
  const annotated = `object.metadata.annotations["${CLASS_ANNOTATION}"] == "${className}"`;
  const unnamed = `!(${has("annotations", CLASS_ANNOTATION)}) || ${annotated}`;
  return `has(object.spec.ingressClassName) ? object.spec.ingressClassName == "${className}" : (${unnamed})`;
}

function has(map: "labels" | "annotations", key: string): string {
  return `has(object.metadata.${map}) && "${key}" in object.metadata.${map}`;
}

/** Where flags keep the controller from writing the probe's status, the probe meets the webhook like any Ingress. */
export function probeMetadata(settings: SettingsWith<"extraArgs">): MetadataOptions {
  if (!writesProbeStatus(settings)) return { component: "probe", annotations: AWAIT_NOTHING };
  // A webhook that is being turned off stays until the end of the run, and must not hold up the new probe.
  const labels = { [PROBE_LABEL]: settings.admissionWebhook ? "webhook" : "controller" };
  return { component: "probe", labels, annotations: AWAIT_ADDRESS };
}

/** It routes nothing. Its host follows `revision`, so that each change of the controller gets a new probe. */
export function probeSpec(settings: SettingsWith, revision: unknown): types.input.networking.v1.IngressSpec {
  return {
    ingressClassName: settings.className,
    rules: [{ host: `probe-${digest(JSON.stringify(revision))}.invalid` }],
  };
}

function writesProbeStatus(settings: SettingsWith<"extraArgs">): boolean {
  const isOn = (name: string, otherwise: string): boolean =>
    /^(1|t|true)$/i.test(flagValue(settings, name) ?? otherwise);
  const watched = flagValue(settings, "watch-namespace") ?? "";
  return (
    isOn("update-status", "true") &&
    !isOn("disable-leader-election", "false") &&
    !flagValue(settings, "watch-namespace-selector") &&
    ["", settings.namespace, "$(POD_NAMESPACE)"].includes(watched)
  );
}
