# yaml-language-server: $schema=../node_modules/pulumi-kubeadm/schemas/aws-machine.v1.json

apiVersion: pulumi-kubeadm/v1
kind: AwsMachine
name: worker-002
instanceType: m7i.large
ami: ami-0123456789abcdef0
subnet: b
rootVolumeGiB: 100
publicIp: true
privateIp: 192.0.2.42
userData: |
  #cloud-config
  packages: [nfs-common]
tags:
  Team: shop
labels:
  example.com/spot: "no"
taints:
  - key: gpu
    value: "yes"
    effect: NoSchedule
  - key: spot
    effect: NoExecute
offline: true
