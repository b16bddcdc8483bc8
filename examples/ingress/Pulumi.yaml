name: kubeadm-ingress
description: A cluster with an NGINX ingress, and an application behind it
runtime: nodejs
config:
  controlPlaneHost:
    type: string
  workerHost:
    type: string
  sshUser:
    type: string
    default: ubuntu
  sshPrivateKey:
    type: string
    secret: true
