import * as pulumi from "@pulumi/pulumi";
import { afterEach, expect, test, vi } from "vitest";
import { Installation } from "../../../lib/ingress/resources/installation";
import { install, isSecret, mockStack, resolved, warnings } from "./stack";

afterEach(() => vi.useRealTimers());

const listed = ({ children }) =>
  children.map(({ kind, name, inputs }) => `${kind} ${name} ${inputs.metadata?.name ?? "-"}`).sort();
const dependencies = (child) => [child.opts.dependsOn ?? []].flat();

test("the children and their names stay as stacks have stored them", async () => {
  expect(listed(await install({ replicas: 2, tcpServices: {}, udpServices: {} }))).toEqual([
    "ClusterRole ingress-access ingress-nginx",
    "ClusterRoleBinding ingress-access ingress-nginx",
    "Command ingress-webhook-keys -",
    "ConfigMap ingress-config -",
    "ConfigMap ingress-tcp-services -",
    "ConfigMap ingress-udp-services -",
    "Deployment ingress-controller ingress-nginx-controller",
    "Ingress ingress-probe -",
    "IngressClass ingress-class nginx",
    "Namespace ingress-namespace ingress-nginx",
    "Pod ingress-needs-a-node -",
    "PodDisruptionBudget ingress-controller ingress-nginx-controller",
    "Role ingress-access ingress-nginx",
    "RoleBinding ingress-access ingress-nginx",
    "Secret ingress-webhook-certificate -",
    "Service ingress-controller ingress-nginx-controller",
    "Service ingress-webhook ingress-nginx-controller-admission",
    "ServiceAccount ingress-access ingress-nginx",
    "ValidatingWebhookConfiguration ingress-webhook ingress-nginx-webhook",
  ]);
});

test("F5's controller has no webhook, certificate or probe, and no warning", async () => {
  const logged = warnings();
  const stack = await install({ controller: "nginx-ingress", config: { "external-status-address": "192.0.2.9" } });
  expect(
    stack.children
      .map(({ kind }) => kind)
      .sort()
      .join(" "),
  ).toBe(
    "ClusterRole ClusterRoleBinding ConfigMap DaemonSet IngressClass Namespace Pod Role RoleBinding Service ServiceAccount",
  );
  expect(stack.one("IngressClass").inputs.spec.controller).toBe("nginx.org/ingress-controller");
  expect(await resolved(stack.ingress.addresses)).toEqual(["192.0.2.9"]);
  expect(logged()).toEqual([]);
});

test("ingress-nginx gets one warning, about its retirement", async () => {
  const logged = warnings();
  await install({});
  expect(logged()).toEqual([expect.stringContaining("retired ingress-nginx in March 2026")]);
});

test("the webhook depends directly on every other object but the probe, so it is deleted before them", async () => {
  const stack = await install({ replicas: 2 });
  const webhook = stack.one("ValidatingWebhookConfiguration");
  const free = stack.children.filter(({ resource }) => !dependencies(webhook).includes(resource));
  expect(free.map(({ kind }) => kind).sort()).toEqual(["Command", "Ingress", "ValidatingWebhookConfiguration"]);
  expect(stack.children.at(-1).kind).toBe("Ingress");
});

test("the outputs wait for the probe", async () => {
  const order = [];
  const hold = async (kind) => {
    if (kind !== "Ingress") return;
    await new Promise((resolve) => setTimeout(resolve, 20));
    order.push("probe");
  };
  const stack = await mockStack({ hold });
  const ingress = stack.add({ className: "edge" });
  order.push(await resolved(ingress.className));
  expect(order).toEqual(["probe", "edge"]);
  expect(await resolved(ingress.serviceName)).toBe("ingress-nginx-edge-controller");
  expect(await resolved(ingress.addresses)).toEqual(["192.0.2.21", "lb.example.com"]);
  await stack.done();
});

test("a changed controller gets a new probe, and an unchanged one the same inputs throughout", async () => {
  const inputs = (stack) => Object.fromEntries(stack.children.map((child) => [child.type + child.name, child.inputs]));
  const [first, again, changed] = [await install({}), await install({}), await install({}, { generation: 2 })];
  expect(inputs(again)).toEqual(inputs(first));
  expect(changed.one("Ingress").inputs.spec).not.toEqual(first.one("Ingress").inputs.spec);
});

test("the pod names the ConfigMap and the Secret that Pulumi made", async () => {
  const { spec } = (await install({})).one("DaemonSet").inputs.spec.template;
  expect(spec.containers[0].env).toContainEqual({ name: "CONFIG_MAP", value: "ingress-config-0a1b2c3d" });
  expect(spec.containers[0].args).toContain("--configmap=ingress-nginx/$(CONFIG_MAP)");
  expect(spec.volumes[0].secret.secretName).toBe("ingress-webhook-certificate-0a1b2c3d");
});

test("keys are secret, and a secret setting hides nothing but itself", async () => {
  const stack = await install({ config: { "ssl-session-ticket-key": pulumi.secret("c2VjcmV0") } });
  const hidden = stack.children.flatMap(({ kind, inputs }) =>
    Object.keys(inputs).flatMap((key) => (JSON.stringify(inputs[key]).includes("4dabf181") ? `${kind}.${key}` : [])),
  );
  expect(hidden.sort()).toEqual(["ConfigMap.data", "Secret.data"]);
  expect(isSecret(stack.one("Secret").inputs.data)).toBe(true);
  expect(stack.one("Command").opts.additionalSecretOutputs).toContain("stdout");
  expect(stack.one("Command").inputs.logging).toBe("none");
});

test("a first preview shows the pod and the webhook, though it knows neither keys nor made-up names", async () => {
  const stack = await install({}, { preview: true });
  expect(stack.one("DaemonSet").inputs.spec.template.spec.containers[0].image).toContain("controller:v1.15.1");
  expect(stack.one("ValidatingWebhookConfiguration").inputs.webhooks[0].failurePolicy).toBe("Fail");
  expect(await resolved(stack.ingress.className)).toBe("nginx");
});

test("every object goes with its cluster, except a load balancer's Service", async () => {
  const apart = ({ children, init }) =>
    children.filter(({ opts }) => opts.deletedWith !== init).map(({ kind, name }) => `${kind} ${name}`);
  expect(apart(await install({}))).toEqual(["Command ingress-webhook-keys"]);
  expect(apart(await install({ exposure: "LoadBalancer", admissionWebhook: false }))).toEqual([
    "Service ingress-controller",
  ]);
});

test("a namespace that the user names is never deleted", async () => {
  expect((await install({})).one("Namespace").opts.retainOnDelete).toBeUndefined();
  expect((await install({ namespace: "shop" })).one("Namespace").opts.retainOnDelete).toBe(true);
  expect((await install({ namespace: "shop", createNamespace: false })).one("Namespace")).toBeUndefined();
});

test("a workload that holds node ports is deleted before one of the other kind is made", async () => {
  expect((await install({ replicas: 2 })).one("Deployment").opts).toMatchObject({
    aliases: expect.arrayContaining([{ type: "kubernetes:apps/v1:DaemonSet" }]),
    deleteBeforeReplace: true,
  });
  expect(
    (await install({ replicas: 2, exposure: "NodePort" })).one("Deployment").opts.deleteBeforeReplace,
  ).toBeUndefined();
});

test("two installations share no object", async () => {
  const stack = await mockStack();
  stack.add({}, "public");
  stack.add(
    { className: "internal", namespace: "internal", defaultClass: false, exposure: "NodePort" },
    "Internal Edge",
  );
  await stack.done();
  const names = stack.children.map(({ kind, name, inputs }) => `${kind} ${inputs.metadata?.name ?? name}`);
  expect(new Set(names).size).toBe(32);
  for (const name of names) expect(name).toMatch(/^\w+ [a-z0-9-]{1,54}$/);
});

test("a scout that finds no node is explained while it waits, before the workload is touched", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const logged = warnings();
  let seen: unknown;
  const hold = async (kind) => {
    if (kind !== "Pod") return;
    await vi.advanceTimersByTimeAsync(20_000);
    seen = stack.one("DaemonSet");
  };
  const stack = await mockStack({ hold });
  stack.add({ controller: "nginx-ingress" });
  await stack.done();
  await vi.advanceTimersByTimeAsync(600_000);
  expect(logged()).toEqual([expect.stringMatching(/no node can run the controller.*taints: \[\]/)]);
  expect(seen).toBeUndefined();
  expect(stack.one("Pod").inputs.metadata.annotations["pulumi.com/timeoutSeconds"]).toBe("60");
});

async function acceptance(...all) {
  const { provider, done } = await mockStack();
  const sites = all.map(
    (args, i) => new Installation(new pulumi.ComponentResource("t:i:T", `i${i}`, {}, { provider }), `i${i}`, args),
  );
  return Promise.all(sites.map((site) => site.accepted)).finally(done);
}

test("bad arguments are refused together, and so is an Output that would shape the graph", async () => {
  await expect(acceptance({ httpPort: pulumi.output(0), exposure: pulumi.output("NodePort") })).rejects.toThrow(
    /has 2 problems:\n.*exposure decides which resources exist.*\n.*httpPort must be a whole number from 1 to 65535/,
  );
});

test("a second installation is told all that it would share with the first", async () => {
  await expect(acceptance({}, {})).rejects.toThrow(
    /className is "nginx".*\n.*namespace .*\n.*httpPort .*\n.*httpsPort /,
  );
  const elsewhere = { className: "b", namespace: "b", nodeSelector: { zone: "b" } };
  await expect(acceptance({ nodeSelector: { zone: "a" } }, elsewhere)).resolves.toHaveLength(2);
});

test("a refusal keeps its wording when the SDK adds to it", async () => {
  const error = await acceptance({ httpPort: 0 }).catch((caught) => caught);
  error.message = `error serializing property "metadata": ${error.message}`;
  expect(error.message).toMatch(/^NginxIngress "i0": httpPort/);
});
