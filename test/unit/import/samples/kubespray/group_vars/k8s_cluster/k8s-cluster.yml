kube_version: 1.35.1
cluster_name: plant.example
dns_domain: "{{ cluster_name }}"
kube_cert_dir: "{{ kube_config_dir }}/ssl"
kube_network_plugin: calico
kube_proxy_mode: ipvs
metrics_server_enabled: yes
metallb_enabled: true
argocd_enabled: false
