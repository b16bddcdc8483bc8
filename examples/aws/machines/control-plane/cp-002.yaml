apiVersion: pulumi-kubeadm/v1
kind: AwsMachine
name: cp-002
instanceType: m7i.large
ami: ami-0123456789abcdef0
subnet: b
publicIp: true
