// People's credentials. Each is a certificate in a group of its own, and one binding that gives that group a role.
// Kubernetes cannot revoke a certificate, but without its binding it has no rights.

import { InvalidArgumentError } from "commander";

export const CREDENTIAL_LABEL = "pulumi-kubeadm/credential";
const USER_NOTE = "pulumi-kubeadm/user";
const EXPIRY_NOTE = "pulumi-kubeadm/expires-at";
const RBAC = "rbac.authorization.k8s.io";

export interface Credential {
  id: string;
  user: string;
  role: string;
  /** Absent where the role holds in the whole cluster. */
  namespace?: string;
  expiresAt: string;
}

export interface Binding {
  kind: string;
  metadata: { name: string; namespace?: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  roleRef: { name: string };
  subjects?: { kind: string; name: string }[];
}

export const groupOf = ({ id }: Credential): string => `pulumi-kubeadm:credential:${id}`;

export function bindingOf(credential: Credential): object {
  const { id, user, role, namespace, expiresAt } = credential;
  return {
    apiVersion: `${RBAC}/v1`,
    kind: namespace ? "RoleBinding" : "ClusterRoleBinding",
    metadata: {
      name: `pulumi-kubeadm-credential-${id}`,
      namespace,
      labels: { [CREDENTIAL_LABEL]: id },
      annotations: { [USER_NOTE]: user, [EXPIRY_NOTE]: expiresAt },
    },
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role },
    subjects: [{ apiGroup: RBAC, kind: "Group", name: groupOf(credential) }],
  };
}

/** Anybody who may write a binding could give it our label, so only an ID of our form counts. */
export function credentialsIn(bindings: Binding[]): Credential[] {
  const found = bindings.flatMap(({ metadata: { namespace, labels, annotations }, roleRef }): Credential[] => {
    const [id, user, expiresAt] = [labels?.[CREDENTIAL_LABEL], annotations?.[USER_NOTE], annotations?.[EXPIRY_NOTE]];
    return id && /^[0-9a-f]{12}$/.test(id) && user && expiresAt
      ? [{ id, user, role: roleRef.name, namespace, expiresAt }]
      : [];
  });
  return found.sort((a, b) => a.user.localeCompare(b.user) || a.expiresAt.localeCompare(b.expiresAt));
}

/** Their rights go to every certificate with that name, revoked or not. */
export function bindingsNaming(user: string, bindings: Binding[]): string[] {
  return bindings
    .filter(({ subjects = [] }) => subjects.some(({ kind, name }) => kind === "User" && name === user))
    .map(({ kind, metadata }) => [kind, metadata.namespace, metadata.name].filter(Boolean).join("/"));
}

export function parseUser(text: string): string {
  const name = text.trim().normalize();
  if (/^(system:|kubeadm:|kube-|kubernetes-|pulumi-kubeadm$)/.test(name)) {
    throw new InvalidArgumentError("That name is one of the cluster's own. Give a person's.");
  }
  if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+-]{0,63}$/u.test(name)) return name;
  throw new InvalidArgumentError("Use up to 64 letters, digits and . _ @ + -, as in an email address.");
}

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** Takes a time such as 8h or 1h30m, and returns its seconds. */
export function parseLifetime(text: string): number {
  const compact = text.replaceAll(" ", "").toLowerCase();
  const parts = /^(\d+(\.\d+)?[smhd])+$/.test(compact) ? [...compact.matchAll(/([\d.]+)(.)/g)] : [];
  const seconds = parts.reduce(
    (sum, [, count, unit]) => sum + Number(count) * (UNIT_SECONDS[unit as string] as number),
    0,
  );
  if (seconds >= 60 && seconds <= 365 * 86_400) return Math.round(seconds);
  throw new InvalidArgumentError("Give a time from 1m to 365d, such as 30m, 8h or 7d.");
}
