import { stringify } from "yaml";
import { joinHostPort } from "../../text/host-port";
import { endpointKindOf } from "../endpoint/catalog";
import type { ComponentPlan } from "../plan/plan";
import { API_SERVER_PORT, apiEndpoint, hostAndPort } from "../plan/plan";

export interface Credentials {
  /** Base64, as a kubeconfig holds them. */
  clientCertificate: string;
  clientKey: string;
}

function server({ args, cluster }: ComponentPlan, memberHost: string): object {
  if (args.externalEndpoint !== undefined) {
    const { host, port } = hostAndPort(args.externalEndpoint);
    return { server: `https://${joinHostPort(host, port)}` };
  }
  if (endpointKindOf(cluster).worksFromOutside) return { server: `https://${apiEndpoint(cluster)}` };
  // Every API server's certificate has this name, so a new host needs no new certificate.
  return { server: `https://${joinHostPort(memberHost, API_SERVER_PORT)}`, "tls-server-name": "kubernetes" };
}

/** The administrator's kubeconfig. */
export function kubeconfig(
  plan: ComponentPlan,
  memberHost: string,
  caCertificate: string,
  credentials: Credentials,
): string {
  const { name } = plan.cluster;
  const user = `${name}-admin`;
  const cluster = {
    ...server(plan, memberHost),
    "certificate-authority-data": Buffer.from(caCertificate).toString("base64"),
    "proxy-url": plan.args.kubeconfigProxyUrl,
  };
  const login = { "client-certificate-data": credentials.clientCertificate, "client-key-data": credentials.clientKey };
  const document = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user } }],
    clusters: [{ name, cluster }],
    users: [{ name: user, user: login }],
  };
  return stringify(document, { version: "1.1", lineWidth: 0 });
}
