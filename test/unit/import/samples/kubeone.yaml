apiVersion: kubeone.k8c.io/v1beta2
kind: KubeOneCluster
name: depot
versions:
  kubernetes: "v1.35.2"
cloudProvider:
  none: {}
apiEndpoint:
  host: api.example.com
  alternativeNames: [old.example.com]
clusterNetwork:
  cni:
    cilium: {}
controlPlane:
  hosts:
    - &host
      publicAddress: 198.51.100.11
      privateAddress: 192.0.2.11
      hostname: one
      sshUsername: admin
      sshPrivateKeyFile: keys/id_ed25519
      bastion: gate.example.com
      taints: []
staticWorkers:
  hosts:
    - <<: *host
      publicAddress: 198.51.100.21
      privateAddress: 192.0.2.21
      hostname: two
      sshUsername: worker
      kubelet:
        maxPods: 60
proxy:
  https: http://nodes:hidden-proxy-password@proxy.example.com:3128
containerRuntime:
  containerd:
    registries:
      docker.io:
        mirrors: [https://mirror.example.com/v2/hub]
features:
  openidConnect:
    enable: true
    config:
      issuerUrl: https://login.example.com
helmReleases:
  - chart: metallb
    values:
      - inline: { key: hidden-in-chart }
