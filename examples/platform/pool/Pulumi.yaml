name: kubeadm-platform-pool
description: A worker pool that joins the control plane of another stack
runtime: nodejs
config:
  controlPlaneStack:
    type: string
    description: Such as organization/kubeadm-platform-control-plane/prod
  sshUser:
    type: string
    default: ubuntu
  sshKey:
    type: string
    secret: true
  controlPlaneSshKey:
    type: string
    secret: true
    description: Logs in to the control plane's machines, so whoever has it is a cluster administrator
