import { expect, test } from "vitest";
import { podTemplate, scoutSpec } from "../../../lib/ingress/objects/pod";
import { serviceSpec } from "../../../lib/ingress/objects/services";
import { probeMetadata, webhooks } from "../../../lib/ingress/objects/webhook";
import { daemonSetSpec, deploymentSpec } from "../../../lib/ingress/objects/workload";
import { ingressSettings } from "../../../lib/ingress/settings";

const references = { configMaps: { config: "settings" }, certificateSecret: "certificate" };
const pod = (args) => podTemplate(ingressSettings(args), references).spec;
const container = (args) => pod(args).containers[0];
const ports = (args) =>
  container(args).ports.map((port) => `${port.name} ${port.hostPort ?? "-"}:${port.containerPort}`);
const service = (args) => serviceSpec(ingressSettings(args));
const EXPOSURES = ["HostPort", "HostNetwork", "NodePort", "LoadBalancer"];

test("HostPort maps the node's ports to the pod's", () => {
  const args = { httpPort: 8080, tcpServices: { 5432: "a/b:1" }, udpServices: { 53: "a/b:1" } };
  expect(ports(args)).toEqual([
    "http 8080:80",
    "https 443:443",
    "tcp-5432 5432:5432",
    "udp-53 53:53",
    "health -:10254",
    "webhook -:8443",
  ]);
  expect(service(args).type).toBe("ClusterIP");
  expect(service(args).ports.at(-1)).toEqual({ name: "udp-53", protocol: "UDP", port: 53, targetPort: "udp-53" });
});

test.each([
  ["ingress-nginx", "--http-port=8000"],
  ["nginx-ingress", "--default-http-listener-port=8000"],
])("HostNetwork makes %s listen on the node's ports", (controller, flag) => {
  const args = { controller, exposure: "HostNetwork", httpPort: 8000 };
  expect(pod(args)).toMatchObject({ hostNetwork: true, dnsPolicy: "ClusterFirstWithHostNet" });
  expect(ports(args)[0]).toBe("http 8000:8000");
  expect(container(args).args).toContain(flag);
});

test("NodePort and LoadBalancer open their ports on the Service alone", () => {
  expect(service({ exposure: "NodePort" }).ports.map(({ port, nodePort }) => [port, nodePort])).toEqual([
    [80, 30080],
    [443, 30443],
  ]);
  const balanced = { exposure: "LoadBalancer", httpPort: 8080 };
  expect(service(balanced)).toMatchObject({ type: "LoadBalancer", ports: [{ port: 8080 }, { port: 443 }] });
  expect(ports(balanced)[0]).toBe("http -:80");
  expect(container(balanced).args).toContain("--publish-service=ingress-nginx/ingress-nginx-controller");
});

test.each(EXPOSURES)("with %s a roll starts a pod first exactly if its ports allow that", (exposure) => {
  const settings = ingressSettings({ exposure, replicas: 2 });
  const surges = ["NodePort", "LoadBalancer"].includes(exposure);
  for (const { rollingUpdate } of [
    daemonSetSpec(settings, references).updateStrategy,
    deploymentSpec(settings, references).strategy,
  ]) {
    expect([rollingUpdate.maxUnavailable === 0, rollingUpdate.maxSurge === 0]).toEqual([surges, !surges]);
  }
});

test.each(EXPOSURES)("with %s nothing is sent that the API server would drop and show as a change", (exposure) => {
  const settings = ingressSettings({ exposure, tolerations: [{ key: "a", value: "" }] });
  const text = JSON.stringify([
    daemonSetSpec(settings, references),
    serviceSpec(settings),
    scoutSpec(settings),
    pod({}),
  ]);
  expect(text).not.toMatch(/:(\[\]|\{\}|""|null)|"hostNetwork":false/);
});

test("a user's flag replaces ours, and the pod follows a port that it moves", () => {
  const extraArgs = [
    { name: "validating-webhook", value: ":9443" },
    { name: "healthz-port", value: "10255" },
    { name: "publish-status-address", value: "192.0.2.1" },
  ];
  const args = { extraArgs, exposure: "LoadBalancer" };
  expect(container(args).args.filter((flag) => /webhook=|publish/.test(flag))).toEqual([
    "--validating-webhook=:9443",
    "--publish-status-address=192.0.2.1",
  ]);
  expect(ports(args).slice(2)).toEqual(["health -:10255", "webhook -:9443"]);
});

test("a flag is left out for releases that would crash on it", () => {
  const has = (tag) => container({ image: `r.example/c:${tag}` }).args.includes("--election-ttl=15s");
  expect(["v1.9.6", "v1.10.6", "v1.11.0", "v1.15.1"].map(has)).toEqual([false, false, true, true]);
});

test("each controller is told of the default certificate in its own words", () => {
  expect(container({ defaultTlsSecret: "a/b" }).args).toContain("--default-ssl-certificate=a/b");
  expect(container({ defaultTlsSecret: "a/b", controller: "nginx-ingress" }).args).toContain(
    "--default-server-tls-secret=a/b",
  );
});

test("podPatch merges named items, adds others and removes with null", () => {
  const patch = {
    name: "controller",
    env: [{ name: "TZ", value: "UTC" }],
    livenessProbe: null,
    resources: { limits: { cpu: "1" } },
  };
  const spec = pod({ podPatch: { spec: { containers: [patch, { name: "logs", image: "busybox" }] } } });
  expect(spec.containers.map(({ name }) => name)).toEqual(["controller", "logs"]);
  expect(spec.containers[0].env.map(({ name }) => name)).toEqual(["POD_NAME", "POD_NAMESPACE", "CONFIG_MAP", "TZ"]);
  expect(spec.containers[0].resources).toEqual({ requests: { cpu: "100m", memory: "128Mi" }, limits: { cpu: "1" } });
  expect(spec.containers[0]).not.toHaveProperty("livenessProbe");
});

test("the scout may run where the controller may, holds no port and does not tolerate a control plane unasked", () => {
  const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [] } };
  const podPatch = { spec: { affinity: { nodeAffinity, podAntiAffinity: {} } } };
  const scout = scoutSpec(ingressSettings({ nodeSelector: { edge: "yes" }, tolerations: [{ key: "edge" }], podPatch }));
  expect(scout.nodeSelector).toEqual({ "kubernetes.io/os": "linux", edge: "yes" });
  expect(scout.affinity).toEqual({ nodeAffinity });
  expect(scout.tolerations[0].key).toBe("edge");
  expect(JSON.stringify(scout)).not.toMatch(/control-plane|hostPort/);
});

test("the write of the probe's status goes through the same endpoint and CA as every Ingress", () => {
  const settings = ingressSettings({});
  const [ingresses, status] = webhooks(settings, "Q0E=");
  expect(status).toMatchObject({ clientConfig: ingresses.clientConfig, failurePolicy: "Fail" });
  expect(status.rules[0].resources).toEqual(["ingresses/status"]);
  expect(probeMetadata(settings).labels).toEqual(status.objectSelector.matchLabels);
  expect(probeMetadata(ingressSettings({ admissionWebhook: false })).labels).not.toEqual(
    status.objectSelector.matchLabels,
  );
});

test.each([
  ["update-status", "false"],
  ["disable-leader-election", "true"],
  ["watch-namespace", "shop"],
  ["watch-namespace-selector", "team=a"],
])("with %s=%s the probe waits for no status and is not let past the webhook", (name, value) => {
  expect(probeMetadata(ingressSettings({ extraArgs: [{ name, value }] }))).toEqual({
    component: "probe",
    annotations: { "pulumi.com/skipAwait": "true" },
  });
});
