name: kubeadm-aws
description: A kubeadm cluster on EC2, with one manifest for each machine
runtime: nodejs
config:
  adminCidr:
    type: string
    description: The addresses that may reach SSH and the Kubernetes API, such as 203.0.113.7/32
  sshPublicKey:
    type: string
  sshPrivateKey:
    type: string
    secret: true
