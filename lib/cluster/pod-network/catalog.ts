import type { ClusterSettings } from "../plan/plan";
import { FLANNEL } from "./flannel";
import type { PodNetworkKind } from "./kind";

export const POD_NETWORKS = [FLANNEL];

/** Undefined where the user installs the pod network. */
export function podNetworkOf(cluster: ClusterSettings): PodNetworkKind | undefined {
  return POD_NETWORKS.find(({ name }) => name === cluster.podNetwork);
}
