// A k0sctl.yaml: its hosts, and the k0s configuration that it holds or that follows it as another document.

import { joinHostPort } from "../../../text/host-port";
import { type Args, type Draft, put } from "../draft";
import type { Entry } from "../files/entry";
import { addFlags, mapMaxUnavailable, perFamily, secondsOf, unless } from "./common";
import { mapHost } from "./k0s-hosts";
import { WHY } from "./reasons";

export function mapK0s(draft: Draft, root: Entry, others: Entry[]): void {
  draft.obstacles.push("k0s runs the control plane from its own program, without kubeadm");
  const embedded = root.at("spec", "k0s", "config");
  const config = embedded.isGiven
    ? embedded
    : (others.find((one) => one.at("kind").value === "ClusterConfig") ?? embedded);
  for (const document of [root, config]) for (const key of ["apiVersion", "kind"]) document.at(key).take();
  draft.version = root.at("spec", "k0s", "version").text();
  put(draft.controlPlane, "clusterName", root.at("metadata", "name").text());
  draft.controlPlane.metricsServer = true;
  const spec = config.at("spec");
  for (const host of root.at("spec", "hosts").items()) mapHost(draft, host, spec.at("workerProfiles"));
  mapControlPlane(draft, spec);
  mapNetwork(draft, spec.at("network"));
  const options = root.at("spec", "options");
  const percent = options.at("concurrency", "workerDisruptionPercent").number();
  mapMaxUnavailable(draft, percent === undefined ? undefined : `${percent}%`);
  put(draft.shared, "drain.timeoutSeconds", secondsOf(options.at("drain", "timeout")) || undefined);
  // The other document has the same keys, so the same patterns must fit them.
  if (config !== embedded) moveUnder(config, ["spec", "k0s", "config"]);
}

function moveUnder({ source }: Entry, keys: string[]): void {
  source.value = keys.reduceRight((value, key) => ({ [key]: value }), source.value);
  source.fates = new Map(
    [...source.fates].map(([path, fate]) => [JSON.stringify([...keys, ...JSON.parse(path)]), fate]),
  );
}

function mapControlPlane({ controlPlane }: Draft, spec: Entry): void {
  const api = spec.at("api");
  const address = api.at("externalAddress").text();
  const hasPort = /^[^:]*:\d+$/.test(address ?? "");
  put(
    controlPlane,
    "controlPlaneEndpoint",
    hasPort ? address : address && joinHostPort(address, api.at("port").number() ?? 6443),
  );
  put(controlPlane, "certSANs", api.at("sans").texts());
  const programs = {
    apiServer: api,
    controllerManager: spec.at("controllerManager"),
    scheduler: spec.at("scheduler"),
    etcd: spec.at("storage", "etcd"),
  };
  for (const [pod, entry] of Object.entries(programs)) addFlags(controlPlane, pod, entry.at("extraArgs").textMap());
  if (spec.at("extensions", "storage", "type").value === "openebs_local_storage") {
    controlPlane.localStorage = spec.at("extensions", "storage").take();
  }
}

function mapNetwork(draft: Draft, network: Entry): void {
  const { controlPlane } = draft;
  draft.network = unless("kuberouter", network.at("provider").text()) ?? "kube-router";
  const dual = network.at("dualStack");
  const ipv6 = (key: string): string | undefined => (dual.at("enabled").isOn() ? dual.at(key).text() : undefined);
  controlPlane.podSubnet = perFamily(network.at("podCIDR").text() ?? "10.244.0.0/16", ipv6("IPv6podCIDR"));
  controlPlane.serviceSubnet = perFamily(network.at("serviceCIDR").text() ?? "10.96.0.0/12", ipv6("IPv6serviceCIDR"));
  put(controlPlane, "dnsDomain", network.at("clusterDomain").text());
  const kubeProxy = network.at("kubeProxy");
  const mode = kubeProxy.at("mode");
  put(controlPlane, "kubeProxyMode", mode.value === "ipvs" ? mode.leave(WHY.ipvs) : mode.text());
  if (kubeProxy.at("disabled").isOn()) controlPlane.kubeProxyMode = "none";
  else controlPlane.kubeProxyConfig = kubeProxyConfigOf(kubeProxy);
  // The loopback proxy does the same, wherever there is no controlPlaneEndpoint.
  network.at("nodeLocalLoadBalancing", "enabled").take();
  const balancing = network.at("controlPlaneLoadBalancing");
  if (balancing.at("enabled").isOn()) {
    const address = balancing.at("keepalived", "vrrpInstances", 0, "virtualIPs", 0).text()?.split("/")[0];
    put(controlPlane, "virtualIP.address", address);
    // An endpoint must answer before the cluster exists, and a virtual IP does not.
    if (String(controlPlane.controlPlaneEndpoint).startsWith(`${address}:`)) delete controlPlane.controlPlaneEndpoint;
  }
}

function kubeProxyConfigOf(kubeProxy: Entry): Args {
  return {
    metricsBindAddress: unless("0.0.0.0:10249", kubeProxy.at("metricsBindAddress").text()),
    nodePortAddresses: kubeProxy.at("nodePortAddresses").texts(),
  };
}
