apiVersion: pulumi-kubeadm/v1
kind: AwsMachine
name: cp-003
instanceType: m7i.large
ami: ami-0123456789abcdef0
subnet: c
publicIp: true
