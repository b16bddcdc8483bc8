import { type Problem, pathText, quoted } from "../validation/problems";
import type { IngressController } from "./args";
import { flagValue, type SettingsWith } from "./settings";

export const LISTENER_KEYS = ["httpPort", "httpsPort", "tcpServices", "udpServices"] as const;
export type ListenerSettings = SettingsWith<(typeof LISTENER_KEYS)[number]>;

/** A port that clients dial. */
export interface Listener {
  name: string;
  protocol: "TCP" | "UDP";
  /** On the node or the load balancer. */
  outer: number;
  /** The port on which the controller listens in its pod. */
  inner: number;
  /** The argument that asks for it. */
  path: Problem["path"];
}

export function listeners(settings: ListenerSettings): Listener[] {
  const web = (name: string, key: "httpPort" | "httpsPort", standard: number): Listener => {
    const outer = settings[key];
    return { name, protocol: "TCP", outer, inner: settings.exposure === "HostNetwork" ? outer : standard, path: [key] };
  };
  const streams = (protocol: Listener["protocol"], key: "tcpServices" | "udpServices"): Listener[] =>
    Object.keys(settings[key]).map((port) => {
      const name = `${protocol.toLowerCase()}-${port}`;
      return { name, protocol, outer: Number(port), inner: Number(port), path: [key, port] };
    });
  return [
    web("http", "httpPort", 80),
    web("https", "httpsPort", 443),
    ...streams("TCP", "tcpServices"),
    ...streams("UDP", "udpServices"),
  ];
}

/** The ports that each controller keeps for itself, by the flag that moves them. */
const OWN_PORTS: Record<IngressController, Record<string, number>> = {
  "ingress-nginx": {
    "ssl-passthrough-proxy-port": 442,
    "default-server-port": 8181,
    "validating-webhook": 8443,
    "profiler-port": 10245,
    "status-port": 10246,
    "stream-port": 10247,
    "healthz-port": 10254,
  },
  "nginx-ingress": { "nginx-status-port": 8080, "ready-status-port": 8081 },
};

/** Where the controller's own ports are once the user's flags have moved them. NaN where a flag holds no port. */
export function ownPorts(settings: SettingsWith<"extraArgs">): Map<string, number> {
  const ports = new Map<string, number>();
  for (const [flag, standard] of Object.entries(OWN_PORTS[settings.controller])) {
    const form = flag === "validating-webhook" ? /:(\d+)$/ : /^(\d+)$/;
    const value = flagValue(settings, flag);
    ports.set(flag, value === undefined ? standard : Number(form.exec(value)?.[1]));
  }
  if (!settings.admissionWebhook) ports.delete("validating-webhook");
  return ports;
}

export function parsePortRange(text: string): [number, number] | undefined {
  const [, low, high] = (/^(\d{1,5})-(\d{1,5})$/.exec(text) ?? []).map(Number);
  return low && high && low <= high && high <= 65535 ? [low, high] : undefined;
}

/** Ports that are used twice or that the exposure cannot open. */
export function portProblems(settings: ListenerSettings & SettingsWith<"extraArgs" | "nodePortRange">): Problem[] {
  const problems: Problem[] = [];
  const own = new Map<number, string>();
  for (const [flag, port] of ownPorts(settings)) {
    const path = ["extraArgs", settings.extraArgs.findLastIndex((arg) => arg.name === flag), "value"];
    const other = own.get(port);
    if (!(port >= 1 && port <= 65535)) {
      problems.push({ path, message: `must be ${flag === "validating-webhook" ? "a colon and " : ""}a port` });
    } else if (other) {
      problems.push({ path: ["extraArgs"], message: `gives ${other} and ${flag} the same port, ${quoted(port)}` });
    }
    own.set(port, flag);
  }

  const all = listeners(settings);
  const web = all.slice(0, 2);
  const range = settings.exposure === "NodePort" ? parsePortRange(settings.nodePortRange) : undefined;
  for (const listener of all) {
    const refuse = (reason: string): void => {
      problems.push({ path: listener.path, message: `uses port ${quoted(listener.outer)}, which ${reason}` });
    };
    const earlier = web.slice(0, all.indexOf(listener));
    const twin = earlier.find(({ outer, protocol }) => outer === listener.outer && protocol === listener.protocol);
    // ingress-nginx ignores a UDP service too if its number is one of NGINX's own.
    const inside = earlier.find(({ inner }) => inner === listener.inner);
    const flag = own.get(listener.inner);
    if (twin) refuse(`${pathText(twin.path)} uses too: give each its own`);
    else if (inside) refuse(`NGINX keeps for ${inside.name.toUpperCase()}: choose another`);
    else if (flag) refuse(`the controller keeps for itself: choose another, or move it with ${flag} in extraArgs`);
    if (range && (listener.outer < range[0] || listener.outer > range[1])) {
      refuse(`is not a node port: use one in ${quoted(settings.nodePortRange)}, or set nodePortRange to the cluster's`);
    }
  }
  return problems;
}
