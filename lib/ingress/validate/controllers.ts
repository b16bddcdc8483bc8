// What each controller cannot honour, and what a user should know about it.

import type { Problem } from "../../validation/problems";
import { quoted } from "../../validation/problems";
import { isMap, UNKNOWN, valueAt } from "../../validation/values";
import type { IngressController } from "../args";
import { imageIsIn } from "../images";
import { holdsNodePorts, type IngressSpec } from "../settings";

const F5 = "F5's nginx-ingress";

/** Flags on which other objects rely, each with the argument that sets it. */
const MANAGED_FLAGS: Record<IngressController, Map<string, string>> = {
  "ingress-nginx": table({
    configmap: "config",
    "tcp-services-configmap": "tcpServices",
    "udp-services-configmap": "udpServices",
    "ingress-class": "className",
    "controller-class": "className",
    "election-id": "className",
    "http-port": "httpPort",
    "https-port": "httpsPort",
    "validating-webhook-certificate": "admissionWebhook",
    "validating-webhook-key": "admissionWebhook",
  }),
  "nginx-ingress": table({
    "nginx-configmaps": "config",
    "ingress-class": "className",
    "leader-election-lock-name": "className",
    "default-http-listener-port": "httpPort",
    "default-https-listener-port": "httpsPort",
  }),
};

// Common settings of ingress-nginx, with F5's nearest. F5's controller would ignore a key and crash on a flag.
const FOREIGN_CONFIG = table({
  "allow-snippet-annotations": "the flag enable-snippets",
  "http-snippet": "http-snippets",
  "log-format-upstream": "log-format",
  "main-snippet": "main-snippets",
  "proxy-body-size": "client-max-body-size",
  "proxy-real-ip-cidr": "set-real-ip-from",
  "server-snippet": "server-snippets",
  "use-forwarded-headers": "real-ip-header",
  "use-http2": "http2",
  "use-proxy-protocol": "proxy-protocol",
});
const FOREIGN_FLAGS = table({
  "default-ssl-certificate": "defaultTlsSecret",
  "enable-metrics": "enable-prometheus-metrics",
  "enable-ssl-passthrough": "enable-tls-passthrough",
  "healthz-port": "ready-status-port",
  "publish-service": "external-service",
  "publish-status-address": "external-status-address in config",
  "watch-ingress-without-class": "defaultClass",
  "watch-namespace-selector": "watch-namespace-label",
});

const NODE_PORTS = table({ 22: "SSH", 6443: "the API server", 10250: "the kubelet" });

function table(entries: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(entries));
}

function givenKeys(map: unknown): string[] {
  return isMap(map) ? Object.keys(map).filter((key) => map[key] !== undefined) : [];
}

/** Arguments that the chosen controller cannot honour. Values below the top level may be UNKNOWN. */
export function controllerProblems(spec: IngressSpec): Problem[] {
  const { controller = "ingress-nginx", extraArgs = [] } = spec;
  const problems = extraArgs.flatMap(({ name }, index): Problem[] => {
    const path = ["extraArgs", index, "name"];
    const argument = MANAGED_FLAGS[controller].get(name);
    if (argument) return [{ path, message: `is ${quoted(name)}, which the component sets: use ${argument} instead` }];
    if (name === "validating-webhook" && (controller === "nginx-ingress" || spec.admissionWebhook === false)) {
      return [{ path, message: "moves the admission webhook, but there is none: remove the flag" }];
    }
    const nearest = controller === "nginx-ingress" && FOREIGN_FLAGS.get(name);
    return nearest ? [{ path, message: `is ${quoted(name)}, which ${F5} does not have: see ${nearest}` }] : [];
  });
  return controller === "nginx-ingress" ? [...problems, ...f5Problems(spec)] : problems;
}

function f5Problems(spec: IngressSpec): Problem[] {
  const problems: Problem[] = [];
  for (const key of ["tcpServices", "udpServices"] as const) {
    if (givenKeys(spec[key]).length === 0) continue;
    const advice = "remove it, or use the controller ingress-nginx";
    problems.push({ path: [key], message: `cannot be honoured by ${F5}, which needs TransportServers: ${advice}` });
  }
  if (spec.admissionWebhook === true) {
    problems.push({ path: ["admissionWebhook"], message: `cannot be honoured by ${F5}, which has none: remove it` });
  }
  for (const key of givenKeys(spec.config)) {
    const nearest = FOREIGN_CONFIG.get(key);
    if (nearest) problems.push({ path: ["config", key], message: `would be ignored by ${F5}: see ${nearest}` });
  }
  return problems;
}

/** What is allowed but should be known, for arguments that have no problems. Parts of them may be UNKNOWN. */
export function ingressWarnings(args: unknown): string[] {
  const spec = args as IngressSpec;
  const warnings = spec.controller === "nginx-ingress" ? [] : [retirement(spec)];
  const ports = [spec.httpPort, spec.httpsPort].filter((port) => port !== (UNKNOWN as unknown)).map(String);
  for (const port of holdsNodePorts(spec.exposure) ? [...ports, ...givenKeys(spec.tcpServices)] : []) {
    const holder = NODE_PORTS.get(port);
    if (holder) warnings.push(`the controller takes port ${port} of its nodes, where ${holder} usually listens.`);
  }
  return warnings;
}

function retirement(spec: IngressSpec): string {
  const image = valueAt(spec, ["image"]);
  const exposed = typeof image === "string" && imageIsIn(image, "<1.11.5 || 1.12.0") && spec.admissionWebhook !== false;
  return [
    "Kubernetes retired ingress-nginx in March 2026, and it gets no more security fixes.",
    "Its last release, 1.15.1, was tested up to Kubernetes 1.35.",
    ...(exposed ? ["Your image is older still, and any pod can take over its webhook (CVE-2025-1974)."] : []),
    'For the maintained controller from F5, whose annotations differ, set controller: "nginx-ingress".',
  ].join(" ");
}
