// A running cluster as a draft. Each argument is the value that lib/cluster/adoption would ask for.

import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { API_SERVER_PORT } from "../../../cluster/plan/plan";
import { joinHostPort } from "../../../text/host-port";
import { parseCidr } from "../../../validation/addresses";
import { merge, valueAt } from "../../../validation/values";
import { type Args, type Draft, newDraft, OBSTACLES, put } from "../draft";
import { unless } from "../tools/common";
import { chosenSettings, defaultsOf } from "./chosen";
import { machineOf, usesCloudController } from "./machine";
import { mapStaticPods } from "./static-pods";
import { ipv4Of, type Survey } from "./survey";

/** Keys of kubeadm's ClusterConfiguration that have arguments of their own, or that the package sets. */
const NOT_FREE_FORM = [
  ...[
    "apiVersion",
    "kind",
    "clusterName",
    "controlPlaneEndpoint",
    "kubernetesVersion",
    "imageRepository",
    "networking",
  ],
  ...["certSANs", "extraArgs", "extraVolumes", "disabled", "certificatesDir", "dataDir", "external"],
];
const FIXED_FOLDERS = { certificatesDir: "/etc/kubernetes/pki", "etcd.local.dataDir": "/var/lib/etcd" };
const NETWORKS = ["canal", "calico", "cilium", "flannel", "kube-router", "weave", "antrea", "kube-ovn"];

function mapConfiguration(draft: Draft, { found, configuration, nodes }: Survey): void {
  const at = (path: string): unknown => valueAt(configuration, path.split("."));
  const address = nodes[0] && ipv4Of(nodes[0].object);
  const imageRepository = unless<unknown>("registry.k8s.io", at("imageRepository"));
  const defaults = defaultsOf(found.defaults, "ClusterConfiguration");
  const clusterConfiguration = chosenSettings({ live: configuration, wanted: {}, defaults, except: NOT_FREE_FORM });
  // The package looks for CoreDNS under imageRepository/coredns, and kubeadm directly under imageRepository.
  put(clusterConfiguration, "dns.imageRepository", at("dns.imageRepository") ?? imageRepository);
  put(clusterConfiguration, "etcd.local.imageRepository", at("etcd.local.imageRepository"));
  put(clusterConfiguration, "featureGates", at("featureGates"));
  put(clusterConfiguration, "dns.disabled", found.dns ? undefined : true);
  Object.assign(draft.controlPlane, {
    clusterName: at("clusterName"),
    controlPlaneEndpoint: at("controlPlaneEndpoint") || (address && joinHostPort(address, API_SERVER_PORT)),
    certSANs: at("apiServer.certSANs"),
    podSubnet: at("networking.podSubnet"),
    serviceSubnet: at("networking.serviceSubnet"),
    dnsDomain: at("networking.dnsDomain"),
    imageRepository,
    externalCloudProvider: nodes.some(usesCloudController),
    clusterConfiguration,
  });
  if (!at("controlPlaneEndpoint")) {
    draft.notes.push(
      "controlPlaneEndpoint is one machine's own address. One edit can move it later: see docs/endpoint.md.",
    );
  }
  if (!at("networking.podSubnet")) {
    draft.todo.push(
      "kubeadm was given no range for pods. Set podSubnet to the one that the pod network uses, since it cannot change later.",
    );
  }
  if (/^[^,]*:/.test(String(at("networking.serviceSubnet")))) draft.obstacles.push(OBSTACLES.ipv6First);
  if (at("etcd.external")) draft.obstacles.push(OBSTACLES.externalEtcd);
  for (const [path, folder] of Object.entries(FIXED_FOLDERS)) {
    if ((at(path) ?? folder) !== folder) draft.obstacles.push(`kubeadm's ${path} is not ${folder}`);
  }
}

function mapKubeProxy(draft: Draft, { found }: Survey): void {
  const live = parse(found.kubeProxy ?? "");
  const mode = live ? live.mode || "iptables" : "none";
  if (mode === "ipvs") draft.obstacles.push(`${OBSTACLES.ipvs}. Switch it and import again`);
  else draft.controlPlane.kubeProxyMode = mode;
  const defaults = defaultsOf(found.defaults, "KubeProxyConfiguration");
  draft.controlPlane.kubeProxyConfig = chosenSettings({
    live,
    wanted: {},
    defaults,
    except: ["apiVersion", "kind", "mode", "clusterCIDR"],
  });
  // A gate that is off is a choice too, though an adoption does not ask for it.
  put(draft.controlPlane, "kubeProxyConfig.featureGates", live?.featureGates ?? undefined);
}

/** kubeadm gives cluster DNS the tenth address of the Services' range. */
function kubeletDefaultsOf({ found, configuration }: Survey): unknown {
  const [range] = String(valueAt(configuration, ["networking", "serviceSubnet"])).split(",");
  const bytes = parseCidr(range)?.[0].toByteArray() ?? [];
  const clusterDNS = [[...bytes.slice(0, 3), (bytes[3] ?? 0) + 10].join(".")];
  return merge(defaultsOf(found.defaults, "KubeletConfiguration"), { clusterDNS });
}

/** `ssh` is the login as the program should have it. */
export function draftOf(survey: Survey, ssh: Args): Draft {
  const draft = newDraft("kubeadm");
  draft.version = String(survey.configuration.kubernetesVersion).replace(/^v/, "");
  draft.network = NETWORKS.find((name) => survey.found.daemonSets?.includes(name));
  mapConfiguration(draft, survey);
  mapKubeProxy(draft, survey);
  mapStaticPods(
    draft,
    survey.nodes.filter(({ isControlPlane }) => isControlPlane),
  );
  const isDualStack = String(draft.controlPlane.serviceSubnet).includes(",");
  const surroundings = { ssh, isDualStack, kubeletDefaults: kubeletDefaultsOf(survey) };
  for (const node of survey.nodes) {
    if (node.found || node.trouble) draft.machines.push(machineOf(draft, node, surroundings));
    else draft.notes.push(`${node.object.metadata.name} runs Windows, so it is not listed, and is left alone.`);
  }
  const [first, ...others] = draft.machines.filter(({ role }) => role === "control-plane");
  for (const { name } of others.filter(
    ({ componentArgs }) => !isDeepStrictEqual(componentArgs, first?.componentArgs),
  )) {
    draft.todo.push(
      `The program has the containerd settings of ${first?.name} for the whole control plane. Make those of ${name} the same.`,
    );
  }
  draft.notes.push(
    "Edits of CoreDNS were not read, and an upgrade may undo them. The argument dns sets the servers that it asks.",
  );
  return draft;
}
