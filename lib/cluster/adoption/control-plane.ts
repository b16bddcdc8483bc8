// The differences that an adopted control-plane node shows: the cluster's settings and its static pods.

import { parse, parseAllDocuments } from "yaml";
import { joinHostPort } from "../../text/host-port";
import { valueAt } from "../../validation/values";
import type { ListedNode } from "../membership/membership";
import { clusterConfiguration, kubeProxyConfiguration, SHUTDOWN_FLAGS, STATIC_PODS } from "../node/kubeadm";
import { API_SERVER_PORT, apiEndpoint, encryptsSecrets, hostAndPort } from "../plan/plan";
import { flagDifferences, flagsOf, set, settingDifferences } from "./differences";

interface Manifest {
  spec: {
    containers: [
      { command: string[]; args?: string[]; volumeMounts: { name: string; mountPath: string; readOnly?: boolean }[] },
    ];
    volumes: { name: string; hostPath?: { path: string } }[];
  };
}

type Found = Record<string, string>;

/** Keys of kubeadm's ClusterConfiguration that are compared one by one, or through the static pods. */
const COMPARED = [
  "clusterName",
  "controlPlaneEndpoint",
  "kubernetesVersion",
  "imageRepository",
  "networking",
  "certSANs",
  "extraArgs",
  "extraVolumes",
  "disabled",
];
/** Flags that follow from arguments which are compared anyway, or from how a member joined. */
const DERIVED =
  /^(initial-cluster.*|service-cluster-ip-range|cluster-cidr|allocate-node-cidrs|cluster-name|service-account-issuer)$/;

function argumentDifferences({ plan, facts }: ListedNode, live: unknown, found: Found): string[] {
  const { cluster, args } = plan;
  const at = (...path: string[]): unknown => valueAt(live, path);
  const { host, port } = hostAndPort(String(at("controlPlaneEndpoint") ?? joinHostPort(facts.nodeIP, API_SERVER_PORT)));
  const mode = found.kubeProxy ? parse(found.kubeProxy).mode || "iptables" : "none";
  const names = (valueAt(clusterConfiguration(plan), ["apiServer", "certSANs"]) as string[]).concat(host);
  const liveNames = (at("apiServer", "certSANs") ?? []) as string[];
  const encrypts = found["kube-apiserver"]?.includes("=/etc/kubernetes/pki/encryption.yaml\n");
  const pairs: [argument: string, live: unknown, wanted: unknown][] = [
    ["version", String(at("kubernetesVersion")).slice(1), cluster.version],
    ["clusterName", at("clusterName"), cluster.name],
    ["controlPlaneEndpoint", joinHostPort(host, port), apiEndpoint(cluster)],
    ["podSubnet", at("networking", "podSubnet") ?? cluster.podSubnet, cluster.podSubnet],
    ["serviceSubnet", at("networking", "serviceSubnet"), cluster.serviceSubnet],
    ["dnsDomain", at("networking", "dnsDomain"), cluster.dnsDomain],
    ["imageRepository", at("imageRepository"), cluster.imageRepository ?? "registry.k8s.io"],
    ["podNetwork", "none", cluster.podNetwork],
    ["kubeProxyMode", mode, cluster.kubeProxyMode],
    ["encryptSecrets", encrypts, encryptsSecrets({ args })],
    ["clusterConfiguration.dns.disabled", !found.dns, valueAt(args.clusterConfiguration, ["dns", "disabled"]) ?? false],
  ];
  return [
    ...pairs.flatMap(([argument, live, wanted]) => (live === wanted ? [] : [set(argument, live)])),
    ...(liveNames.every((name) => names.includes(name)) ? [] : [set("certSANs", liveNames)]),
  ];
}

function podDifferences(argument: string, live: Manifest, wanted: Manifest): string[] {
  const [liveFlags, wantedFlags] = [live, wanted].map(
    ({
      spec: {
        containers: [{ command, args = [] }],
      },
    }) => flagsOf([...command, ...args]).filter(({ name }) => !DERIVED.test(name)),
  );
  const [liveMounts = [], wantedMounts = []] = [live, wanted].map(({ spec: { containers, volumes } }) =>
    containers[0].volumeMounts.map(({ name, mountPath, readOnly = false }) => {
      return { name, hostPath: volumes.find((volume) => volume.name === name)?.hostPath?.path, mountPath, readOnly };
    }),
  );
  const has = (mounts: typeof liveMounts, { hostPath, mountPath }: (typeof liveMounts)[number]): boolean =>
    mounts.some((mount) => mount.hostPath === hostPath && mount.mountPath === mountPath);
  const isOurs = (name: string): boolean => name in SHUTDOWN_FLAGS || name === "encryption-provider-config";
  const added = (wantedFlags ?? []).filter(
    ({ name }) => !isOurs(name) && !liveFlags?.some((flag) => flag.name === name),
  );
  return [
    ...flagDifferences(`${argument}.extraArgs`, liveFlags ?? [], wantedFlags ?? []),
    ...added.map(
      ({ name }) =>
        `the running ${argument} has no --${name}: leave it out of extraArgs for now, or put it in the manifest`,
    ),
    ...liveMounts.flatMap((mount) =>
      has(wantedMounts, mount) ? [] : [`add ${JSON.stringify(mount)} to ${argument}.extraVolumes`],
    ),
  ];
}

export function clusterDifferences(node: ListedNode, found: Found): string[] {
  const read = (name: string): unknown => parse(found[name] ?? "");
  const live = read("configuration");
  const defaults = parseAllDocuments(found.defaults ?? "").map((document) => document.toJS());
  const defaultsOf = (kind: string): unknown => defaults.find((document) => document?.kind === kind);
  return [
    ...argumentDifferences(node, live, found),
    ...settingDifferences(["clusterConfiguration"], {
      live,
      wanted: clusterConfiguration(node.plan),
      defaults: defaultsOf("ClusterConfiguration"),
      except: COMPARED,
    }),
    ...settingDifferences(["kubeProxyConfig"], {
      live: read("kubeProxy"),
      wanted: kubeProxyConfiguration(node.plan),
      defaults: defaultsOf("KubeProxyConfiguration"),
      except: ["mode", "clusterCIDR"],
    }),
    ...Object.entries(STATIC_PODS).flatMap(([argument, pod]) =>
      podDifferences(argument, read(pod) as Manifest, read(`${pod}-wanted`) as Manifest),
    ),
  ];
}
