apiVersion: k0sctl.k0sproject.io/v1beta1
kind: Cluster
metadata:
  name: attic
spec:
  hosts:
    - role: controller+worker
      noTaints: true
      ssh: &login
        address: 192.0.2.11
        user: core
        keyPath: keys/id_ed25519
    - role: worker
      hostname: Big_Box
      ssh:
        <<: *login
        address: 198.51.100.21
      installFlags:
        - --labels="disk=ssd,zone=a"
        - --taints slow=true:PreferNoSchedule
        - --kubelet-extra-args="--node-ip=192.0.2.21 --max-pods=50"
        - --profile roomy
        - --debug
  k0s:
    version: 1.36.2+k0s.0
    config:
      apiVersion: k0s.k0sproject.io/v1beta1
      kind: ClusterConfig
      spec:
        api:
          port: 6443
          sans: [attic.example.com]
        network:
          provider: calico
          podCIDR: 10.200.0.0/16
          calico:
            mode: bird
        workerProfiles:
          - name: roomy
            values:
              imageGCHighThresholdPercent: 70
