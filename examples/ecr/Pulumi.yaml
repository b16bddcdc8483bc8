name: kubeadm-ecr
description: A kubeadm cluster whose nodes pull from Amazon ECR without pull secrets
runtime: nodejs
config:
  controlPlaneHost:
    type: string
  workerHost:
    type: string
  sshUser:
    type: string
    default: ubuntu
  sshKey:
    type: string
    secret: true
  ecrHost:
    type: string
    description: Such as 123456789012.dkr.ecr.eu-west-1.amazonaws.com
