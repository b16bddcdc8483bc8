import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { imported, importedText, leftKeys, sample, whyLeft } from "./importing";

const edited = (from, to) => importedText(sample("k0sctl.yaml").replace(from, to));

it("is a rebuild on the same release of Kubernetes", async () => {
  const { verdict, controlPlane } = await imported("k0sctl.yaml");
  expect(verdict).toBe("rebuild");
  expect(controlPlane.args).toMatchObject({
    version: "1.36.2",
    podSubnet: "10.200.0.0/16",
    networkPolicy: true,
    taints: [],
  });
});

it("reads labels, taints, the kubelet's flags and a profile from installFlags", async () => {
  const project = await imported("k0sctl.yaml");
  expect(project.pools[0].args).toMatchObject({
    labels: { disk: "ssd", zone: "a" },
    taints: [{ key: "slow", value: "true", effect: "PreferNoSchedule" }],
    kubelet: { extraArgs: [{ name: "max-pods", value: "50" }], config: { imageGCHighThresholdPercent: 70 } },
    nodes: { "big-box": { host: "198.51.100.21", nodeIP: "192.0.2.21" } },
  });
  expect(leftKeys(project)).toEqual(["spec.hosts[1].installFlags[4]", "spec.k0s.config.spec.network.calico.mode"]);
});

it("reads k0s's configuration from a document of its own, and lists any other document", async () => {
  const cluster = parse(sample("k0sctl.yaml"), { merge: true });
  const { config } = cluster.spec.k0s;
  delete cluster.spec.k0s.config;
  const apart = await importedText([cluster, config, { kind: "Namespace" }].map((one) => stringify(one)).join("---\n"));
  const together = await imported("k0sctl.yaml");
  expect([apart.controlPlane, apart.pools]).toEqual([together.controlPlane, together.pools]);
  expect(leftKeys(apart)).toEqual([...leftKeys(together), "document 3"]);
});

it("leaves the network to the user where it is their own", async () => {
  const { controlPlane, todo } = await edited(
    "provider: calico",
    "provider: custom\n          kubeProxy: {disabled: true}",
  );
  expect(controlPlane.args).toMatchObject({ podNetwork: "none", kubeProxyMode: "none" });
  expect(todo).toContainEqual(expect.stringMatching(/^Install your pod network/));
});

it("asks for an address that comes from the environment", async () => {
  const project = await edited("198.51.100.21", "$WORKER");
  expect(project.pools[0].args.nodes["big-box"].host).toEqual({ $config: "hostOfBigBox" });
  expect(whyLeft(project, "spec.hosts[1].ssh.address")).toMatch(/a variable/);
});

it("writes dual-stack ranges with IPv4 first", async () => {
  const dual =
    "provider: calico\n          dualStack: {enabled: true, IPv6podCIDR: 'fd00::/108', IPv6serviceCIDR: 'fd01::/108'}";
  const { args } = (await edited("provider: calico", dual)).controlPlane;
  expect([args.podSubnet, args.serviceSubnet]).toEqual(["10.200.0.0/16,fd00::/108", "10.96.0.0/12,fd01::/108"]);
});

it("turns off the components that k0s is told to", async () => {
  const { args } = (await edited("--debug", "--disable-components=coredns,metrics-server")).controlPlane;
  expect([args.clusterConfiguration, args.metricsServer]).toEqual([{ dns: { disabled: true } }, undefined]);
});

it("keeps a profile's lists as they are nested", async () => {
  const { args } = (await edited("imageGCHighThresholdPercent: 70", "later: [[1, 2], [3]]")).pools[0];
  expect(args.kubelet.config).toEqual({ later: [[1, 2], [3]] });
});
