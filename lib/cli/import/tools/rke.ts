// RKE1's cluster.yml: its machines, network and add-ons. The keys are those of types/rke_types.go in rancher/rke.

import { type Args, type Draft, put } from "../draft";
import type { Entry } from "../files/entry";
import { Lookup } from "../lookup";
import { controlPlaneTaints, flagList, mapMaxUnavailable, taintsOf, unless } from "./common";
import { WHY } from "./reasons";
import { addLogin, registryAt } from "./registries";
import { mapServices } from "./rke-services";

export function mapRke(draft: Draft, root: Entry): void {
  draft.obstacles.push("RKE1 runs Kubernetes in Docker containers, without kubeadm");
  draft.version = root.at("kubernetes_version").text();
  put(draft.controlPlane, "clusterName", root.at("cluster_name").text());
  put(draft.controlPlane, "certSANs", root.at("authentication", "sans").texts());
  for (const node of root.at("nodes").items()) mapNode(draft, node, root);
  mapServices(draft, root.at("services"));
  mapNetwork(draft, root.at("network"));
  mapDns(draft, root.at("dns"));
  mapIngress(draft, root.at("ingress"));
  for (const registry of root.at("private_registries").items()) mapRegistry(draft, registry);
  draft.controlPlane.metricsServer = root.at("monitoring", "provider").text() !== "none";
  if (root.at("cloud_provider", "name").value === "external") {
    draft.controlPlane.externalCloudProvider = root.at("cloud_provider", "name").take();
  }
  const strategy = root.at("upgrade_strategy");
  mapMaxUnavailable(draft, strategy.at("max_unavailable_worker").text());
  put(draft.shared, "drain.timeoutSeconds", strategy.at("node_drain_input", "timeout").number() || undefined);
}

/** A node's or the bastion's. Its own key comes before the cluster's, and the agent before both. */
function loginOf(place: Entry, root: Entry): Args {
  const login = { user: place.at("user").text(), port: place.at("port").number() };
  const usesAgent = [root, place].map((level) => level.at("ssh_agent_auth").isOn()).includes(true);
  const [ownPath, usualPath] = [place, root].map((level) => level.at("ssh_key_path").file("keyFile"));
  const privateKey = place.at("ssh_key").secret() ?? ownPath ?? usualPath ?? new Lookup("keyFile", "~/.ssh/id_rsa");
  return usesAgent ? login : { ...login, privateKey };
}

function mapNode(draft: Draft, node: Entry, root: Entry): void {
  const roles = node.at("role").texts();
  if (!roles.includes("controlplane") && !roles.includes("worker")) {
    node.leave(
      roles.includes("etcd")
        ? `This machine runs only etcd. ${WHY.etcd}`
        : "This has no role. Add it to nodes yourself.",
    );
    return;
  }
  const isControlPlane = roles.includes("controlplane");
  if (!isControlPlane && roles.includes("etcd")) {
    draft.notes.push(`A worker also has the role etcd, which it loses. ${WHY.etcd}`);
  }
  const bastion = root.at("bastion_host");
  const bastionHost = bastion.at("address").text();
  const host = node.at("address").text();
  const taints = taintsOf(node.at("taints"));
  draft.machines.push({
    name: node.at("hostname_override").text() ?? host,
    role: isControlPlane ? "control-plane" : "worker",
    args: {
      host,
      nodeIP: node.at("internal_address").text(),
      ssh: { ...loginOf(node, root), proxy: bastionHost && { host: bastionHost, ...loginOf(bastion, root) } },
      labels: node.at("labels").textMap(),
      taints: isControlPlane ? controlPlaneTaints(taints, roles.includes("worker")) : taints,
    },
  });
}

function mapNetwork(draft: Draft, network: Entry): void {
  const plugin = network.at("plugin").text() ?? "canal";
  draft.network = plugin;
  if (plugin !== "canal" && plugin !== "flannel") return;
  const option = (name: string): Entry => network.at("options", plugin === "canal" ? `canal_${name}` : name);
  put(draft.controlPlane, "flannel.backend", unless("vxlan", option("flannel_backend_type").text()));
  put(draft.controlPlane, "flannel.port", unless(8472, option("flannel_backend_port").number()));
}

function mapDns({ controlPlane }: Draft, dns: Entry): void {
  if (dns.at("provider").text() === "none") put(controlPlane, "clusterConfiguration.dns.disabled", true);
  put(controlPlane, "dns.upstreams", dns.at("upstreamnameservers").texts());
  const zones = dns.at("stubdomains").entries();
  put(controlPlane, "dns.forwarders", Object.fromEntries(zones.map(([zone, servers]) => [zone, servers.texts()])));
}

function mapIngress(draft: Draft, ingress: Entry): void {
  if (ingress.at("provider").text() === "none") return;
  const mode = ingress.at("network_mode");
  if (mode.value === "none") mode.leave("Choose how requests reach the controller with NginxIngress's exposure.");
  draft.ingress = {
    controller: "ingress-nginx",
    exposure: mode.value !== "none" && mode.text() === "hostNetwork" ? "HostNetwork" : undefined,
    httpPort: unless(80, ingress.at("http_port").number() || undefined),
    httpsPort: unless(443, ingress.at("https_port").number() || undefined),
    defaultClass: ingress.at("default_ingress_class").isOn() ?? true,
    nodeSelector: ingress.at("node_selector").textMap(),
    tolerations: ingress.at("tolerations").data(),
    config: ingress.at("options").textMap(),
    // RKE1 passes an empty value as a bare flag.
    extraArgs: flagList(ingress.at("extra_args").textMap()).map(({ name, value }) => ({
      name,
      value: value || "true",
    })),
  };
}

function mapRegistry(draft: Draft, registry: Entry): void {
  const url = registry.at("url").text() ?? "docker.io";
  addLogin(draft, url, registry.at("user"), registry.at("password"));
  if (registry.at("ecr_credential_plugin").isGiven) registryAt(draft, url)[0].ecr = {};
  if (!registry.at("is_default").isOn()) return;
  const [{ host }, path] = registryAt(draft, url);
  draft.controlPlane.imageRepository = path ? `${host}/${path}` : host;
}
