import type { types } from "@pulumi/kubernetes";
import { type ListenerSettings, listeners } from "../ports";
import { holdsNodePorts, type SettingsWith } from "../settings";
import { labels } from "./metadata";

type ServiceSpec = types.input.core.v1.ServiceSpec;

const WEB_PORTS: Record<string, number> = { http: 80, https: 443 };

/** Inside the cluster it answers on 80 and 443, except as a load balancer, whose ports are the Service's own. */
export function serviceSpec(settings: ListenerSettings): ServiceSpec {
  const { exposure } = settings;
  return {
    type: holdsNodePorts(exposure) ? "ClusterIP" : exposure,
    selector: labels(settings),
    ports: listeners(settings).map(({ name, protocol, outer }) => ({
      name,
      protocol,
      port: exposure === "LoadBalancer" ? outer : (WEB_PORTS[name] ?? outer),
      targetPort: name,
      nodePort: exposure === "NodePort" ? outer : undefined,
    })),
    // Keeps clients' addresses. A load balancer learns which nodes have a pod; a client of a node port cannot.
    externalTrafficPolicy: exposure === "LoadBalancer" ? "Local" : undefined,
  };
}

export function admissionServiceSpec(settings: SettingsWith): ServiceSpec {
  return {
    selector: labels(settings),
    ports: [{ name: "webhook", protocol: "TCP", port: 443, targetPort: "webhook" }],
  };
}
