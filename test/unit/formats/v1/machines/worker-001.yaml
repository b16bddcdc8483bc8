# yaml-language-server: $schema=../node_modules/pulumi-kubeadm/schemas/aws-machine.v1.json

apiVersion: pulumi-kubeadm/v1
kind: AwsMachine
name: worker-001
instanceType: m7i.large
ami: ami-0123456789abcdef0
subnet: a
