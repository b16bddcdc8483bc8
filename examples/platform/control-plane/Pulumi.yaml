name: kubeadm-platform-control-plane
description: A control plane whose worker pools live in other stacks
runtime: nodejs
config:
  sshUser:
    type: string
    default: ubuntu
  sshKey:
    type: string
    secret: true
