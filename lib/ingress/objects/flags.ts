import { imageIsIn } from "../images";
import { flagValue, ingressNames, type SettingsWith } from "../settings";

export type FlagSettings = SettingsWith<"httpPort" | "httpsPort" | "extraArgs" | "defaultTlsSecret" | "image">;

/** The variables that hold the names of the controller's ConfigMaps. The kubelet expands them in flags. */
export const CONFIG_MAP_VARIABLES = {
  config: "CONFIG_MAP",
  tcpServices: "TCP_CONFIG_MAP",
  udpServices: "UDP_CONFIG_MAP",
} as const;
export type ConfigMapKey = keyof typeof CONFIG_MAP_VARIABLES;

export const CERTIFICATE_FOLDER = "/usr/local/certificates";

type Flags = Record<string, string | number | boolean | undefined>;

/** The container's `args`. ingress-nginx's image starts an init process, which takes the program as an argument. */
export function commandLine(settings: SettingsWith, flags: string[]): string[] {
  return settings.controller === "ingress-nginx" ? ["/nginx-ingress-controller", ...flags] : flags;
}

/** The component's flags, less those that the user replaces, and then the user's. */
export function controllerFlags(settings: FlagSettings, configMaps: ConfigMapKey[]): string[] {
  const reference = (key: ConfigMapKey): string | undefined =>
    configMaps.includes(key) ? `${settings.namespace}/$(${CONFIG_MAP_VARIABLES[key]})` : undefined;
  const own =
    settings.controller === "ingress-nginx" ? kubernetesFlags(settings, reference) : f5Flags(settings, reference);
  const kept = Object.entries(own).filter(
    ([name, value]) => value !== undefined && flagValue(settings, name) === undefined,
  );
  const extra = settings.extraArgs.map(({ name, value }) => [name, value]);
  return [...kept, ...extra].map(([name, value]) => `--${name}=${value}`);
}

function kubernetesFlags(settings: FlagSettings, reference: (key: ConfigMapKey) => string | undefined): Flags {
  const names = ingressNames(settings);
  const publishesService = settings.exposure === "LoadBalancer" && !flagValue(settings, "publish-status-address");
  return {
    "controller-class": names.classController,
    "ingress-class": settings.className,
    configmap: reference("config"),
    "tcp-services-configmap": reference("tcpServices"),
    "udp-services-configmap": reference("udpServices"),
    "default-ssl-certificate": settings.defaultTlsSecret,
    "publish-service": publishesService ? `${settings.namespace}/${names.controller}` : undefined,
    // Pulumi waits for an Ingress's address, which only the leader writes, and by default once a minute.
    "election-id": names.lease,
    "election-ttl": imageIsIn(settings.image, "<1.11.0") ? undefined : "15s",
    "status-update-interval": 10,
    // Otherwise the roll of a single pod blanks every Ingress's address, and DNS controllers follow suit.
    "update-status-on-shutdown": false,
    // NGINX has stopped by then, and the next pod may be waiting for this one's ports.
    "post-shutdown-grace-period": 0,
    ...(settings.exposure === "HostNetwork" && { "http-port": settings.httpPort, "https-port": settings.httpsPort }),
    ...(settings.admissionWebhook && {
      "validating-webhook": ":8443",
      "validating-webhook-certificate": `${CERTIFICATE_FOLDER}/tls.crt`,
      "validating-webhook-key": `${CERTIFICATE_FOLDER}/tls.key`,
    }),
  };
}

function f5Flags(settings: FlagSettings, reference: (key: ConfigMapKey) => string | undefined): Flags {
  const names = ingressNames(settings);
  return {
    "ingress-class": settings.className,
    "nginx-configmaps": reference("config"),
    // One serves unknown hosts, the other Ingresses whose `tls` names no Secret.
    "default-server-tls-secret": settings.defaultTlsSecret,
    "wildcard-tls-secret": settings.defaultTlsSecret,
    "report-ingress-status": true,
    "external-service": settings.exposure === "LoadBalancer" ? names.controller : undefined,
    "leader-election-lock-name": names.lease,
    // It would wait for ever for resource definitions that are not installed.
    "enable-custom-resources": false,
    "enable-telemetry-reporting": false,
    ...(settings.exposure === "HostNetwork" && {
      "default-http-listener-port": settings.httpPort,
      "default-https-listener-port": settings.httpsPort,
    }),
  };
}
