// A KubeOne manifest: its machines and network. The keys are those of pkg/apis/kubeone in kubermatic/kubeone.

import { joinHostPort } from "../../../text/host-port";
import { valueAt } from "../../../validation/values";
import { type Draft, OBSTACLES, put } from "../draft";
import { Entry } from "../files/entry";
import { addFlags, mapHttpProxy, perFamily, unless } from "./common";
import { mapComponents, mapFeatures } from "./kubeone-features";
import { kubeletConfigOf, machinesOf } from "./kubeone-hosts";
import { WHY } from "./reasons";
import { addLogin, addMirror } from "./registries";

export function isTerraformOutput(document: unknown): boolean {
  return valueAt(document, ["kubeone_hosts", "value"]) !== undefined;
}

export function mapKubeOne(draft: Draft, root: Entry, others: Entry[]): void {
  const { controlPlane, shared } = draft;
  const terraform = others.find(({ value }) => isTerraformOutput(value)) ?? Entry.of("", {});
  const preferred = (output: Entry, own: Entry): Entry => {
    if (output.items().length === 0) return own;
    own.leave("Terraform's output takes the place of this, as in KubeOne.");
    return output;
  };
  const [api, made] = [terraform.at("kubeone_api", "value"), terraform.at("kubeone_hosts", "value", "control_plane")];
  for (const key of ["apiVersion", "kind"]) root.at(key).take();
  draft.version = root.at("versions", "kubernetes").text();
  put(controlPlane, "clusterName", preferred(made.at("cluster_name"), root.at("name")).text());
  const isDualStack = mapNetwork(draft, root.at("clusterNetwork"));
  draft.machines = machinesOf(root, terraform, isDualStack);
  if (draft.machines.length === 0) {
    draft.todo.push(
      "The manifest lists no machines. If KubeOne has them from Terraform, import again with --terraform. Or add them to nodes.",
    );
  }
  const endpoint = root.at("apiEndpoint");
  const [host, port] = [preferred(api.at("endpoint"), endpoint.at("host")).text(), endpoint.at("port").number()];
  put(controlPlane, "controlPlaneEndpoint", host && joinHostPort(host, port || 6443));
  put(
    controlPlane,
    "certSANs",
    preferred(api.at("apiserver_alternative_names"), endpoint.at("alternativeNames")).texts(),
  );
  mapCloud(draft, root.at("cloudProvider"), made.at("cloud_provider").text());
  put(shared, "kubelet.config", {
    ...kubeletConfigOf(root.at("kubeletConfig")),
    containerLogMaxSize: root.at("loggingConfig", "containerLogMaxSize").text(),
    containerLogMaxFiles: root.at("loggingConfig", "containerLogMaxFiles").number(),
    tlsCipherSuites: root.at("tlsCipherSuites", "kubelet").texts(),
  });
  mapHttpProxy(draft, root.at("proxy", "https"), root.at("proxy", "http"), [root.at("proxy", "noProxy")]);
  const authority = root.at("certificateAuthority");
  const bundles = [root.at("caBundle").text(), authority.at("bundle").text(), authority.at("file").file("file")];
  put(shared, "trustedCAs", [...new Set(bundles.filter(Boolean))]);
  for (const key of ["certificateValidityPeriod", "caCertificateValidityPeriod"]) {
    put(controlPlane, `clusterConfiguration.${key}`, authority.at(key).text());
  }
  put(controlPlane, "imageRepository", root.at("registryConfiguration", "overwriteRegistry").text());
  mapRuntime(draft, root.at("containerRuntime"));
  mapComponents(draft, root);
  mapFeatures(draft, root.at("features"));
}

/** Returns whether the cluster has both address families. */
function mapNetwork(draft: Draft, network: Entry): boolean {
  const { controlPlane } = draft;
  const family = network.at("ipFamily").text() ?? "IPv4";
  if (family.startsWith("IPv6")) draft.obstacles.push(OBSTACLES.ipv6First);
  const isDualStack = family.includes("+");
  const range = (key: string, ipv4: string, ipv6: string): string | undefined =>
    perFamily(network.at(key).text() ?? ipv4, isDualStack ? (network.at(`${key}IPv6`).text() ?? ipv6) : undefined);
  controlPlane.podSubnet = range("podSubnet", "10.244.0.0/16", "fd01::/48");
  controlPlane.serviceSubnet = range("serviceSubnet", "10.96.0.0/12", "fd02::/120");
  put(controlPlane, "dnsDomain", network.at("serviceDomainName").text());
  addFlags(controlPlane, "apiServer", {
    "service-node-port-range": unless("30000-32767", network.at("nodePortRange").text()),
  });
  addFlags(controlPlane, "controllerManager", {
    "node-cidr-mask-size-ipv4": unless(24, network.at("nodeCIDRMaskSizeIPv4").number()),
    "node-cidr-mask-size-ipv6": isDualStack ? unless(64, network.at("nodeCIDRMaskSizeIPv6").number()) : undefined,
  });

  const [name = "canal", cni] =
    network
      .at("cni")
      .entries()
      .find(([, entry]) => entry.isGiven) ?? [];
  draft.network = name === "weaveNet" ? "weave" : name;
  if (cni?.entries().length === 0) cni.take();
  const replacesKubeProxy = /^(strict|true)$/.test(cni?.at("kubeProxyReplacement").text() ?? "");
  if (network.at("kubeProxy", "skipInstallation").isOn() || replacesKubeProxy) controlPlane.kubeProxyMode = "none";
  else if (network.at("kubeProxy", "ipvs").isGiven) draft.obstacles.push(OBSTACLES.ipvs);
  network.at("kubeProxy", "ipvs").leave(WHY.ipvs);
  return isDualStack;
}

/** Every provider but these two has a cloud controller. */
function mapCloud(draft: Draft, cloud: Entry, fromTerraform = "none"): void {
  const providers = cloud.entries().filter(([, { value }]) => typeof value === "object" && value !== null);
  const isCloud = [fromTerraform, ...providers.map(([name]) => name)].some(
    (name) => name !== "none" && name !== "vmwareCloudDirector",
  );
  for (const [name, provider] of providers) {
    if (name !== "none")
      provider.leave("The cloud's controller and storage driver are yours to deploy, with controlPlane.provider.");
  }
  if (cloud.at("external").isOn() || isCloud) draft.controlPlane.externalCloudProvider = true;
}

function mapRuntime(draft: Draft, runtime: Entry): void {
  if (runtime.at("docker").isGiven) draft.obstacles.push(OBSTACLES.runtime("Docker"));
  for (const mirror of runtime.at("docker", "registryMirrors").texts()) addMirror(draft, "docker.io", mirror);
  for (const [name, registry] of runtime.at("containerd", "registries").entries()) {
    const mirrors = registry.at("mirrors").texts();
    for (const mirror of mirrors) addMirror(draft, name, mirror);
    for (const url of mirrors.length > 0 ? mirrors : [name]) {
      addLogin(draft, url, registry.at("auth", "username"), registry.at("auth", "password"));
    }
  }
  if (runtime.at("containerd", "deviceOwnershipFromSecurityContext").isOn()) {
    const plugins = { "io.containerd.cri.v1.runtime": { device_ownership_from_security_context: true } };
    draft.shared.containerdConfig = { plugins };
  }
}
