// The variables of a Kubespray inventory that hold for the whole cluster. Defaults are those of its roles/kubespray_defaults.

import { joinHostPort } from "../../../text/host-port";
import { append, type Draft, OBSTACLES, put } from "../draft";
import { unreadable } from "../files/read";
import { mapHttpProxy, perFamily, secondsOf, unless } from "../tools/common";
import { WHY } from "../tools/reasons";
import { addLogin, addMirror } from "../tools/registries";
import { type Ask, mapHosts } from "./hosts";
import { mapStaticPods } from "./static-pods";
import type { Variables } from "./variables";

export function mapKubespray(draft: Draft, variables: Variables): void {
  const { inventory } = variables;
  const [first] = inventory.hostsOf("kube_control_plane");
  if (first === undefined)
    throw unreadable(inventory.file, "is an Ansible inventory with no host in Kubespray's group kube_control_plane");
  const ask: Ask = (...names) => variables.of(first, ...names);
  const { controlPlane } = draft;
  draft.version = ask("kube_version").text();
  const name = ask("cluster_name").text() ?? "cluster.local";
  controlPlane.clusterName = name;
  controlPlane.dnsDomain = ask("dns_domain").text() ?? name;
  mapHosts(draft, variables, mapNetwork(draft, ask));
  findObstacles(draft, ask);
  const [members, etcd] = [inventory.hostsOf("kube_control_plane"), inventory.hostsOf("etcd")];
  if ([...etcd].some((host) => !members.has(host))) draft.obstacles.push(OBSTACLES.externalEtcd);
  mapEndpoint(draft, ask);
  mapStaticPods(draft, ask);
  mapAddOns(draft, ask);
  mapRegistries(draft, ask);
  mapHttpProxy(draft, ask("https_proxy"), ask("http_proxy"), [ask("no_proxy"), ask("additional_no_proxy")]);
  put(draft.shared, "drain.timeoutSeconds", secondsOf(ask("drain_timeout")) || undefined);
}

function findObstacles({ obstacles }: Draft, ask: Ask): void {
  if (ask("etcd_deployment_type").text() !== "kubeadm" && !ask("etcd_kubeadm_enabled").isOn()) {
    obstacles.push(OBSTACLES.externalEtcd);
  }
  const runtime = ask("container_manager").text() ?? "containerd";
  if (runtime !== "containerd") obstacles.push(OBSTACLES.runtime(runtime));
  if (!/^(\/etc\/kubernetes|\{\{ *kube_config_dir *\}\})\/pki\/?$/.test(String(ask("kube_cert_dir").value))) {
    obstacles.push("its certificates are in Kubespray's own folder, and not in /etc/kubernetes/pki");
  } else ask("kube_cert_dir").take();
}

/** Returns whether the cluster has both address families. */
function mapNetwork(draft: Draft, ask: Ask): boolean {
  const { controlPlane } = draft;
  draft.network = ask("kube_network_plugin").text() ?? "calico";
  if (draft.network === "flannel")
    put(controlPlane, "flannel.backend", unless("vxlan", ask("flannel_backend_type").text()));
  const hasIPv4 = ask("ipv4_stack").isOn() ?? true;
  if (!hasIPv4) draft.obstacles.push(OBSTACLES.ipv6First);
  const isDualStack = (ask("ipv6_stack", "enable_dual_stack_networks").isOn() ?? false) && hasIPv4;
  const range = (name: string, ipv4: string, ipv6: string): string | undefined =>
    perFamily(ask(name).text() ?? ipv4, isDualStack ? (ask(`${name}_ipv6`).text() ?? ipv6) : undefined);
  controlPlane.podSubnet = range("kube_pods_subnet", "10.233.64.0/18", "fd85:ee78:d8a6:8607::1:0000/112");
  controlPlane.serviceSubnet = range("kube_service_addresses", "10.233.0.0/18", "fd85:ee78:d8a6:8607::1000/116");
  const masks = [
    ["ipv4", unless(24, ask("kube_network_node_prefix").number())],
    ["ipv6", isDualStack ? (ask("kube_network_node_prefix_ipv6").number() ?? 120) : undefined],
  ];
  const flags = masks.flatMap(([family, bits]) =>
    bits ? [{ name: `node-cidr-mask-size-${family}`, value: String(bits) }] : [],
  );
  append(controlPlane, "controllerManager.extraArgs", flags);

  const isReplaced =
    draft.network === "cilium" && /^(true|strict)$/i.test(ask("cilium_kube_proxy_replacement").text() ?? "");
  const mode = ask("kube_proxy_mode").text() ?? "ipvs";
  if (ask("kube_proxy_remove").isOn() || isReplaced) controlPlane.kubeProxyMode = "none";
  else if (mode !== "ipvs") controlPlane.kubeProxyMode = mode;
  else {
    draft.obstacles.push(OBSTACLES.ipvs);
    ask("kube_proxy_mode").leave(WHY.ipvs);
  }
  if (controlPlane.kubeProxyMode !== "none") {
    put(
      controlPlane,
      "kubeProxyConfig.metricsBindAddress",
      unless("127.0.0.1:10249", ask("kube_proxy_metrics_bind_address").text()),
    );
  }
  return isDualStack;
}

function mapEndpoint(draft: Draft, ask: Ask): void {
  const { controlPlane } = draft;
  const balancer = ask("loadbalancer_apiserver");
  const address = balancer.at("address").text();
  const name = ask("apiserver_loadbalancer_domain_name").text();
  const host = address && (name ?? address);
  const endpoint = host && joinHostPort(host, balancer.at("port").number() ?? 6443);
  const hasVirtualIP = ask("kube_vip_enabled").isOn() && ask("kube_vip_controlplane_enabled").isOn();
  const virtualIP = hasVirtualIP ? ask("kube_vip_address").text() : undefined;
  const names = [
    ...ask("supplementary_addresses_in_ssl_keys").texts(),
    ...[name, address].filter((one) => one && one !== host),
  ];
  put(controlPlane, "certSANs", [...new Set(names)]);
  // A new cluster's virtual IP does not answer before the cluster does. An adopted one goes on with kube-vip.
  if (virtualIP && draft.obstacles.length > 0) {
    controlPlane.virtualIP = { address: virtualIP };
    put(controlPlane, "externalEndpoint", host === virtualIP ? undefined : endpoint);
  } else put(controlPlane, "controlPlaneEndpoint", endpoint);
}

function mapAddOns(draft: Draft, ask: Ask): void {
  const { controlPlane } = draft;
  put(controlPlane, "metricsServer", ask("metrics_server_enabled").isOn());
  put(controlPlane, "localStorage", ask("local_path_provisioner_enabled").isOn());
  if (ask("cloud_provider").value === "external") controlPlane.externalCloudProvider = ask("cloud_provider").take();
  put(controlPlane, "dns.upstreams", ask("upstream_dns_servers").texts());
  const zones = ask("coredns_external_zones")
    .items()
    .flatMap((entry) =>
      entry
        .at("zones")
        .texts()
        .map((zone) => [zone.replace(/:53$/, ""), entry.at("nameservers").texts()]),
    );
  put(controlPlane, "dns.forwarders", Object.fromEntries(zones));
  if (!ask("ingress_nginx_enabled").isOn()) return;
  draft.ingress = {
    controller: "ingress-nginx",
    exposure: ask("ingress_nginx_host_network").isOn() ? "HostNetwork" : undefined,
    className: unless("nginx", ask("ingress_nginx_class").text()),
    defaultClass: ask("ingress_nginx_default").isOn(),
    httpPort: unless(80, ask("ingress_nginx_insecure_port").number()),
    httpsPort: unless(443, ask("ingress_nginx_secure_port").number()),
    nodeSelector: ask("ingress_nginx_nodeselector").textMap(),
    tolerations: ask("ingress_nginx_tolerations").data(),
    config: ask("ingress_nginx_configmap").textMap(),
    tcpServices: ask("ingress_nginx_configmap_tcp_services").textMap(),
    udpServices: ask("ingress_nginx_configmap_udp_services").textMap(),
  };
}

function mapRegistries(draft: Draft, ask: Ask): void {
  put(draft.controlPlane, "imageRepository", unless("registry.k8s.io", ask("kube_image_repo").text()));
  for (const registry of ask("containerd_registries_mirrors").items()) {
    const upstream = registry.at("prefix").text();
    for (const mirror of upstream === undefined ? [] : registry.at("mirrors").items()) {
      const url = mirror.at("host").text();
      if (upstream && url) addMirror(draft, upstream, url);
    }
  }
  for (const login of ask("containerd_registry_auth").items()) {
    const url = login.at("registry").text();
    if (url) addLogin(draft, url, login.at("username"), login.at("password"));
  }
}
