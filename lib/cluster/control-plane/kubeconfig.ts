import { stringify } from "yaml";
import {
  API_SERVER_PORT,
  apiEndpoint,
  type GroupPlan,
  hostAndPort,
  joinHostPort,
  usesLoopback,
} from "../plan/plan";

export interface Credentials {
  /** Base64, as a kubeconfig holds them. */
  clientCertificate: string;
  clientKey: string;
}

function server({ args, cluster }: GroupPlan, memberHost: string): object {
  if (args.externalEndpoint !== undefined) {
    const { host, port } = hostAndPort(args.externalEndpoint);
    return { server: `https://${joinHostPort(host, port)}` };
  }
  if (!usesLoopback(cluster)) return { server: `https://${apiEndpoint(cluster)}` };
  // Every API server's certificate has this name, so a new host needs no new certificate.
  return { server: `https://${joinHostPort(memberHost, API_SERVER_PORT)}`, "tls-server-name": "kubernetes" };
}

/** The operator's kubeconfig. */
export function kubeconfig(
  plan: GroupPlan,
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
