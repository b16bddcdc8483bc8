import { bareVersion } from "../../releases/artifacts";

// Only the images that kubeadm does not know are named here. Its own come from `kubeadm config images list`.
const FLANNEL = "ghcr.io/flannel-io/flannel:v0.28.11";
const FLANNEL_CNI_PLUGIN = "ghcr.io/flannel-io/flannel-cni-plugin:v1.10.0-flannel1";
const HAPROXY = "docker.io/library/haproxy:3.2.23-alpine";

/** The images of the default pod network. */
export function flannelImages(imageRepository?: string): { flannel: string; cniPlugin: string } {
  return { flannel: moved(FLANNEL, imageRepository), cniPlugin: moved(FLANNEL_CNI_PLUGIN, imageRepository) };
}

/** The image of the API proxy that nodes run on loopback. */
export function proxyImage(imageRepository?: string): string {
  return moved(HAPROXY, imageRepository);
}

/** The part of kubeadm's ClusterConfiguration that decides the names of its images. */
export function imagesConfiguration(args: { version: string; imageRepository?: string }): Record<string, unknown> {
  const { version, imageRepository } = args;
  return {
    apiVersion: "kubeadm.k8s.io/v1beta4",
    kind: "ClusterConfiguration",
    kubernetesVersion: `v${bareVersion(version)}`,
    // Left alone, kubeadm asks for REPO/coredns, while a faithful copy of upstream holds REPO/coredns/coredns.
    ...(imageRepository !== undefined && { imageRepository, dns: { imageRepository: `${imageRepository}/coredns` } }),
  };
}

function moved(image: string, imageRepository?: string): string {
  return imageRepository === undefined ? image : imageRepository + image.slice(image.lastIndexOf("/"));
}
