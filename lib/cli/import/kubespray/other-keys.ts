// Kubespray's variables that are not mapped. The defaults are those of inventory/sample, which most inventories start from.

import type { OtherKeys } from "../files/account";
import { WHY } from "../tools/reasons";

const OFF = /^(false|no)$/i;
const namesWith = (value: RegExp, names: string): OtherKeys["defaults"] =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));

export const KUBESPRAY_KEYS: OtherKeys = {
  defaults: {
    ...namesWith(
      OFF,
      `*_enabled enable_nodelocaldns_secondary enable_coredns_k8s_* no_proxy_exclude_workers kube_webhook_token_auth* ntp_manage_config
      unsafe_show_logs allow_unsupported_distribution_setup docker_container_storage_setup docker_dns_servers_strict
      kube_network_plugin_multus kube_proxy_strict_arp nodelocaldns_bind_metrics_host_ip deploy_netchecker
      volume_cross_zone_attachment auto_renew_certificates remove_anonymous_access cilium_l2announcements
      dynamic_kubelet_configuration kube_basic_auth kube_token_auth kube_ovn_*`,
    ),
    // The sample works these out from other variables.
    ...namesWith(
      /\{[{%]/,
      `kube_*_dir kubeadm_patches* credentials_dir *kubelet_config*_dir kube_apiserver_ip kube_proxy_nodeport_addresses
      skydns_server* kubeadm_certificate_key metallb_speaker_enabled`,
    ),
    krew_root_dir: "/usr/local/krew",
    kube_config_dir: "/etc/kubernetes",
    ansible_connection: "ssh",
    ansible_become: /^(true|yes)$/i,
    ansible_become_method: "sudo",
    ansible_become_user: "root",
    bin_dir: "/usr/local/bin",
    loadbalancer_apiserver_port: 6443,
    loadbalancer_apiserver_healthcheck_port: 8081,
    loadbalancer_apiserver_type: "nginx",
    ntp_servers: /^\d\.pool\.ntp\.org iburst$/,
    docker_daemon_graph: "/var/lib/docker",
    docker_log_opts: "--log-opt max-size=50m --log-opt max-file=5",
    docker_bin_dir: "/usr/bin",
    docker_rpm_keepcache: /^[01]$/,
    etcd_data_dir: "/var/lib/etcd",
    metallb_namespace: "metallb-system",
    kube_api_anonymous_auth: true,
    local_release_dir: "/tmp/releases",
    retry_stagger: 5,
    kube_owner: "kube",
    kube_cert_group: "kube-cert",
    kube_log_level: 2,
    kube_service_addresses_ipv6: "fd85:ee78:d8a6:8607::1000/116",
    kube_pods_subnet_ipv6: "fd85:ee78:d8a6:8607::1:0000/112",
    kube_network_node_prefix_ipv6: 120,
    kube_apiserver_port: 6443,
    kube_apiserver_insecure_port: 0,
    kubelet_pod_pids_limit: -1,
    kubelet_deployment_type: "host",
    ndots: 2,
    dns_mode: "coredns",
    enable_nodelocaldns: true,
    nodelocaldns_ip: "169.254.25.10",
    nodelocaldns_health_port: 9254,
    nodelocaldns_second_health_port: 9256,
    nodelocaldns_secondary_skew_seconds: 5,
    coredns_k8s_external_zone: "k8s_external.local",
    resolvconf_mode: "host_resolvconf",
    k8s_image_pull_policy: "IfNotPresent",
    calico_cni_name: "k8s-pod-network",
    calico_pool_blocksize: 26,
    "kube_ovn_*_type": /^(geneve|veth_pair)$/,
    "kube_ovn_external_*": /^(8\.8\.8\.8|2400:3200::1|alauda\.cn)$/,
    "kube_ovn_node_switch_cidr*": /^(100\.64\.0\.0\/16|fd00:100:64::\/64)$/,
    ...namesWith(
      /^true$/,
      "kube_ovn_enable_lb kube_ovn_enable_np kube_ovn_enable_external_vpc kube_ovn_encap_checksum",
    ),
    ...namesWith(/^true$/, "kube_ovn_default_gateway_check kube_ovn_ic_autoroute enable_nat_default_gateway"),
    kube_ovn_default_vlan_id: 100,
    kube_ovn_vlan_name: "product",
    kube_ovn_ic_dbhost: "127.0.0.1",
    kube_ovn_ic_zone: "kubernetes",
    macvlan_interface: "eth1",
    "containerd_registries_mirrors.mirrors.capabilities": /^(pull|resolve)$/,
    "containerd_registries_mirrors.mirrors.skip_verify": false,
  },
  reasons: [
    ["ansible_become* ansible_sudo*", "The login must be root, or have sudo without a password: see docs/hosts.md."],
    [
      "ansible_ssh_*args ansible_connection",
      "Machines are reached over SSH, without your ssh config. Give a bastion in ssh.proxy.",
    ],
    ["access_ip* ip6", "A node has one address in each of the cluster's families, which is its nodeIP."],
    [
      "ansible_* etcd_member_name download_* *_dir retry_stagger kube_owner kube_cert_group unsafe_show_logs kubeadm_certificate_key",
      WHY.toolOnly,
    ],
    ["kubeconfig_localhost* kubectl_localhost", "The stack's output kubeconfig takes its place."],
    ["auto_renew_certificates* kubelet_rotate_*", "Certificates are always renewed, and the kubelets' are signed."],
    [
      "kube_vip_* loadbalancer_apiserver*",
      "Without controlPlaneEndpoint, each node has the loopback proxy. For one address, set virtualIP.",
    ],
    ["kube_proxy_strict_arp kube_proxy_scheduler", WHY.ipvs],
    ["kube_proxy_*", "Give this as a field of kubeProxyConfig."],
    ["*_ipv6", "Dual-stack is off. To have it, add an IPv6 range to podSubnet and serviceSubnet."],
    [
      "calico_* cilium_* flannel_* canal_* weave_* kube_ovn_* kube_router_* macvlan_* typha_* kube_network_* *multus* peer_with_router",
      WHY.network,
    ],
    [
      "dns_* coredns_* *nodelocaldns* skydns_* enable_coredns_* *_dns_server ndots resolvconf_mode searchdomains nameservers",
      WHY.dns,
    ],
    ["containerd_registries_mirrors.mirrors.skip_verify *insecure_registries", WHY.insecure],
    [
      "*registr*_mirrors containerd_registr*",
      "Declare each registry and mirror as a PrivateRegistry: see docs/registries.md.",
    ],
    [
      "docker_* crio_* container_* containerd_* runc_* kata_* gvisor_* crun_* youki_* nerdctl_*",
      "Nodes run containerd with runc. Tune it with containerdConfig and componentVersions.",
    ],
    [
      "*_image_repo *_image_tag *_download_url files_repo registry_host",
      "For a site without internet, set imageRepository and downloadMirror.",
    ],
    ["etcd_*", "Give etcd's flags in etcd.extraArgs. Its data is in /var/lib/etcd."],
    ["ingress_nginx_* ingress_publish_*", "Set this on an NginxIngress: see docs/ingress.md."],
    [
      "metrics_server_* local_path_provisioner_*",
      "metricsServer and localStorage have no settings. To tune one, turn it off and install its chart.",
    ],
    ["cloud_provider external_* *_csi_* openstack_* vsphere_* azure_* aws_* gcp_* oci_*", WHY.cloud],
    [
      "helm_* metallb_* cert_manager_* argocd_* dashboard_* registry_* gateway_api_* *_provisioner_* nvidia_* krew_* ingress_* node_feature_* persistent_volumes_* deploy_netchecker",
      WHY.addOns,
    ],
    ["kubelet_* *_reserved* eviction_*", "Give this as a field of kubelet.config."],
    ["kubeadm_patches", "Give each in the patch of its static pod, such as apiServer.patch."],
    ["audit_* kube_oidc_*", "Set this by hand: docs/changes.md shows audit logging and OIDC."],
    [
      "kube_pod_security_* remove_anonymous_access kube_api_anonymous_auth",
      "For Pod Security defaults and less anonymous access, set hardening.",
    ],
    [
      "kube_api* kube_controller_* kube_scheduler_* kube_webhook_* kube_log_level authorization_modes",
      "Give the flag in the extraArgs of apiServer, controllerManager or scheduler.",
    ],
    ["ntp_* *sysctl*", `The machines' own settings stay yours. ${WHY.commands}`],
  ],
};
