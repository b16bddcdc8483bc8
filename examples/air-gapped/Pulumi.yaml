name: kubeadm-air-gapped
description: A kubeadm cluster on machines that reach only the site's own file server and registry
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
  downloadMirror:
    type: string
    description: Where the folder that `artifacts --download` filled is served, such as https://files.example.com/k8s
  registryHost:
    type: string
    description: Such as registry.example.com:5000
  registryUser:
    type: string
  registryPassword:
    type: string
    secret: true
  siteCA:
    type: string
    description: The PEM certificate that signed the file server's and the registry's
