# Three machines that do everything, and two more for work.
cluster_name: shop
kubernetes_version: v1.30.4-rancher1-1
ssh_key_path: keys/id_ed25519
nodes:
  - &member
    address: 198.51.100.11
    internal_address: 192.0.2.11
    hostname_override: cp1
    user: rancher
    port: "22"
    role: [controlplane, etcd, worker]
    docker_socket: /var/run/docker.sock
  - <<: *member
    address: 198.51.100.12
    internal_address: 192.0.2.12
    hostname_override: cp2
  - address: 192.0.2.21
    user: rancher
    role: [worker]
    labels: { gpu: yes, rack: 007 }
    taints:
      - { key: gpu, value: "true", effect: NoSchedule }
  - address: 192.0.2.31
    user: rancher
    role: [etcd]
services:
  etcd:
    backup_config:
      interval_hours: 6
      retention: 12
      s3backupconfig:
        bucket_name: backups
        endpoint: s3.example.com
        access_key: hidden-access-key
        secret_key: hidden-secret-key
  kube-api:
    always_pull_images: true
    audit_log:
      enabled: true
    extra_args:
      enable-admission-plugins: PodNodeSelector
      oidc-client-secret: hidden-client-secret
  kubelet:
    extra_args:
      max-pods: 200
      node-ip: 192.0.2.11
network:
  plugin: canal
private_registries:
  - url: registry.example.com
    user: nodes
    password: hidden-registry-password
ingress:
  provider: nginx
  options:
    use-forwarded-headers: true
addons: |
  apiVersion: v1
  kind: Secret
  stringData: { key: hidden-in-add-on }
invented_key: 1
