name: kubeadm-homelab
description: A kubeadm cluster on one machine, with an ingress on its ports 80 and 443
runtime: nodejs
config:
  host:
    type: string
  sshUser:
    type: string
    default: ubuntu
