import type { ClusterSettings } from "../plan/plan";
import { LOOPBACK } from "../plan/plan";
import type { EndpointKind } from "./kind";
import { LOOPBACK_ENDPOINT } from "./loopback";

/** `controlPlaneEndpoint`: a load balancer or DNS name that the user looks after. */
const USERS_ENDPOINT: EndpointKind = {
  images: () => [],
  files: () => [],
  timers: [],
  ports: [],
  worksFromOutside: true,
  lagSeconds: 0,
};

export const ENDPOINT_KINDS = [LOOPBACK_ENDPOINT, USERS_ENDPOINT];

export function endpointKindOf(cluster: ClusterSettings): EndpointKind {
  const isLoopback = cluster.apiHost === LOOPBACK.host && cluster.apiPort === LOOPBACK.port;
  return isLoopback ? LOOPBACK_ENDPOINT : USERS_ENDPOINT;
}
