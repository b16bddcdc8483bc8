name: kubeadm-bastion-cilium
description: A kubeadm cluster on bare metal behind a bastion, with Cilium in place of flannel and kube-proxy
runtime: nodejs
config:
  bastionHost:
    type: string
  bastionHostKey:
    type: string
    description: The bastion's public key, such as "ssh-ed25519 AAAA..."
  sshUser:
    type: string
    default: ubuntu
  sshKey:
    type: string
    secret: true
  ciliumVersion:
    type: string
    description: A version of Cilium's chart that supports the cluster's Kubernetes version
