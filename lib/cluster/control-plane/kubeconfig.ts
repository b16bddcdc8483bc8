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

/** The address of the API that does not depend on one member, if the cluster has one. */
export function sharedServer({ args, cluster }: ComponentPlan): string | undefined {
  if (args.externalEndpoint !== undefined) {
    const { host, port } = hostAndPort(args.externalEndpoint);
    return joinHostPort(host, port);
  }
  if (args.virtualIP) return joinHostPort(args.virtualIP.address, API_SERVER_PORT);
  return endpointKindOf(cluster).worksFromOutside ? apiEndpoint(cluster) : undefined;
}

// Every API server's certificate has this name, so a new host needs no new certificate.
const memberServer = (host: string): object => ({
  server: `https://${joinHostPort(host, API_SERVER_PORT)}`,
  "tls-server-name": "kubernetes",
});

/** All that a kubeconfig is made from, but for the members. */
export interface Access {
  plan: ComponentPlan;
  caCertificate: string;
  credentials: Credentials;
  /** Absent for the administrator. */
  person?: { user: string; namespace?: string };
}

/**
 * Without a shared server, its current context names `memberHost`, and each of
 * `members`, which maps names to hosts, has a context too.
 */
export function kubeconfig(
  { plan, caCertificate, credentials, person }: Access,
  memberHost: string,
  members: Record<string, string> = {},
): string {
  const { name } = plan.cluster;
  const user = `${name}-${person?.user ?? "admin"}`;
  const shared = sharedServer(plan);
  const servers = shared
    ? [{ name, server: { server: `https://${shared}` } }]
    : [
        { name, server: memberServer(memberHost) },
        ...Object.entries(members).map(([member, host]) => ({ name: `${name}@${member}`, server: memberServer(host) })),
      ];
  const trust = {
    "certificate-authority-data": Buffer.from(caCertificate).toString("base64"),
    "proxy-url": plan.args.kubeconfigProxyUrl,
  };
  const login = { "client-certificate-data": credentials.clientCertificate, "client-key-data": credentials.clientKey };
  const document = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: servers.map(({ name }) => ({ name, context: { cluster: name, user, namespace: person?.namespace } })),
    clusters: servers.map(({ name, server }) => ({ name, cluster: { ...server, ...trust } })),
    users: [{ name: user, user: login }],
  };
  return stringify(document, { version: "1.1", lineWidth: 0 });
}
