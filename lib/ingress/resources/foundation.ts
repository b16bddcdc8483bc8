import * as core from "@pulumi/kubernetes/core/v1";
import * as networking from "@pulumi/kubernetes/networking/v1";
import * as rbac from "@pulumi/kubernetes/rbac/v1";
import type * as pulumi from "@pulumi/pulumi";
import { clusterRules, namespaceRules, roleRef, subjects } from "../objects/access";
import type { ConfigMapKey } from "../objects/flags";
import { unlessEmpty } from "../objects/metadata";
import { holdsNodePorts, ingressNames } from "../settings";
import type { Installation } from "./installation";

const CONFIG_MAP_CHILDREN = { config: "config", tcpServices: "tcp-services", udpServices: "udp-services" } as const;

/** The namespace, unless it is the user's to create. */
export function createNamespace(site: Installation): pulumi.Resource[] {
  if (site.args.createNamespace === false) return [];
  // Pod Security's baseline forbids a node's ports and network.
  const labels = holdsNodePorts(site.args.exposure)
    ? { "pod-security.kubernetes.io/enforce": "privileged" }
    : undefined;
  // The provider may adopt a namespace that the user names, with whatever it holds. So that one is not marked or deleted.
  const own = site.args.namespace === undefined;
  const metadata = own
    ? site.metadata((_, { namespace }) => ({ name: namespace, clusterWide: true, labels }))
    : site.from([], ({ namespace }) => ({ name: namespace, labels }));
  const options = own ? site.options() : site.retainedOptions();
  return [new core.Namespace(site.child("namespace"), { metadata }, options)];
}

/** The controller's account and its rights. */
export function createAccess(
  site: Installation,
  dependsOn: pulumi.Resource[],
): { account: pulumi.Resource; all: pulumi.Resource[] } {
  const name = site.child("access");
  const local = site.metadata(({ base }) => ({ name: base }));
  const global = site.metadata(({ base }) => ({ name: base, clusterWide: true }));
  const binding = (kind: "Role" | "ClusterRole") => ({
    roleRef: site.from([], (settings) => roleRef(settings, kind)),
    subjects: site.from([], subjects),
  });
  const options = site.options({ dependsOn });
  const { Role, RoleBinding, ClusterRole, ClusterRoleBinding } = rbac;

  const account = new core.ServiceAccount(name, { metadata: local }, options);
  const role = new Role(name, { metadata: local, rules: site.from([], namespaceRules) }, options);
  const clusterRole = new ClusterRole(name, { metadata: global, rules: site.from([], clusterRules) }, options);
  const bindings = [
    new RoleBinding(name, { metadata: local, ...binding("Role") }, site.options({ dependsOn: role })),
    new ClusterRoleBinding(
      name,
      { metadata: global, ...binding("ClusterRole") },
      site.options({ dependsOn: clusterRole }),
    ),
  ];
  return { account, all: [account, role, clusterRole, ...bindings] };
}

export function createClass(site: Installation): networking.IngressClass {
  const metadata = site.metadata(
    (_, { className, defaultClass }) => ({
      name: className,
      clusterWide: true,
      annotations: { "ingressclass.kubernetes.io/is-default-class": String(defaultClass) },
    }),
    ["defaultClass"],
  );
  const spec = site.from([], (settings) => ({ controller: ingressNames(settings).classController }));
  // The provider does not know that this field is immutable.
  const options = site.options({ replaceOnChanges: ["spec.controller"], deleteBeforeReplace: true });
  return new networking.IngressClass(site.child("class"), { metadata, spec }, options);
}

/**
 * New data makes a new ConfigMap, whose name rolls the controller. Old pods keep the old one to the end,
 * so a setting that NGINX refuses stops the roll and harms no running pod.
 */
export function createConfigMaps(site: Installation, dependsOn: pulumi.Resource[]): Map<ConfigMapKey, core.ConfigMap> {
  const { args } = site;
  const streams = args.controller === "nginx-ingress" ? [] : (["tcpServices", "udpServices"] as const);
  const keys: ConfigMapKey[] = ["config", ...streams.filter((key) => args[key] !== undefined)];
  return new Map(
    keys.map((key) => {
      const data = site.from([key], (settings) => unlessEmpty(settings[key])) as pulumi.Output<Record<string, string>>;
      const inputs = { metadata: site.metadata(() => ({})), immutable: true, data };
      const options = site.options({ dependsOn, replaceOnChanges: ["data"] });
      return [key, new core.ConfigMap(site.child(CONFIG_MAP_CHILDREN[key]), inputs, options)];
    }),
  );
}
