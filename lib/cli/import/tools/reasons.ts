/** Reasons that hold for more than one tool. */
export const WHY = {
  addOns:
    "Other software is not installed for you. Deploy it with a Helm release or a manifest on controlPlane.provider.",
  cloud: "Set externalCloudProvider, and install the cloud's controller and storage driver with controlPlane.provider.",
  commands: "Put commands in preKubeadmCommands, and files in files.",
  dns: "CoreDNS runs as kubeadm installs it, without a node-local cache. The argument dns sets the servers that it asks.",
  etcd: "etcd runs on every control-plane node and nowhere else, with its data in /var/lib/etcd.",
  images: "Images follow version. For a mirror, set imageRepository.",
  ipvs: "IPVS mode is not supported. kubeProxyMode is iptables, or nftables for large clusters.",
  network: 'This tunes the old pod network. To go on with that one, use podNetwork "none" and install it yourself.',
  sshCertificate: "SSH certificates cannot be given. Log in with a key, or through the SSH agent.",
  toolOnly: "This only steers the old tool. Nothing needs to take its place.",
  drain: "Drains always evict pods with their own grace periods. The argument drain has a time limit and force.",
  insecure: "Certificates are always checked. Give the registry's CA in its PrivateRegistry's caCertificate.",
};
