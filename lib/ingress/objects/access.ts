import type { types } from "@pulumi/kubernetes";
import { ingressNames, type SettingsWith } from "../settings";

type Rule = types.input.rbac.v1.PolicyRule;

const READ = ["get", "list", "watch"];

function allow(group: string, resources: string[], verbs: string[]): Rule {
  return { apiGroups: [group], resources, verbs };
}

/** What the controller may do in every namespace. It may read all Secrets, since any may hold a certificate. */
export function clusterRules({ controller }: SettingsWith): Rule[] {
  const shared = [
    allow("", ["configmaps", "namespaces", "pods", "secrets", "services"], READ),
    allow("", ["events"], ["create", "patch"]),
    allow("discovery.k8s.io", ["endpointslices"], READ),
    allow("networking.k8s.io", ["ingresses", "ingressclasses"], READ),
    allow("networking.k8s.io", ["ingresses/status"], ["update"]),
  ];
  if (controller === "ingress-nginx") return [...shared, allow("", ["nodes"], READ)];
  // Unused until the user installs F5's custom resources and turns them on.
  const routes = ["policies", "transportservers", "virtualserverroutes", "virtualservers"];
  const statuses = routes.map((kind) => `${kind}/status`);
  return [
    ...shared,
    allow("", ["events", "nodes"], ["list"]),
    allow("apps", ["daemonsets", "replicasets"], ["get"]),
    allow("k8s.nginx.org", ["globalconfigurations", ...routes], READ),
    allow("k8s.nginx.org", statuses, ["update"]),
  ];
}

/** What it may also do in its own namespace: elect a leader and, for F5's, label its own pod. */
export function namespaceRules(settings: SettingsWith): Rule[] {
  return [
    allow("coordination.k8s.io", ["leases"], ["create"]),
    { ...allow("coordination.k8s.io", ["leases"], ["get", "update"]), resourceNames: [ingressNames(settings).lease] },
    ...(settings.controller === "nginx-ingress" ? [allow("", ["pods"], ["update"])] : []),
  ];
}

export function roleRef(settings: SettingsWith, kind: "Role" | "ClusterRole"): types.input.rbac.v1.RoleRef {
  return { apiGroup: "rbac.authorization.k8s.io", kind, name: ingressNames(settings).base };
}

export function subjects(settings: SettingsWith): types.input.rbac.v1.Subject[] {
  return [{ kind: "ServiceAccount", name: ingressNames(settings).base, namespace: settings.namespace }];
}
