import { expect, it } from "vitest";
import { flagsIn, imported, importedText, leftKeys, sample } from "./importing";

const edited = (from, to) => importedText(sample("kubeone.yaml").replace(from, to));

it("adopts a supported cluster under its own names, with its own network and endpoint", async () => {
  const { verdict, controlPlane, pools } = await imported("kubeone.yaml");
  expect(verdict).toBe("adopt");
  expect(controlPlane.args).toMatchObject({
    adopt: true,
    version: "1.35.2",
    podNetwork: "none",
    encryptSecrets: false,
    controlPlaneEndpoint: "api.example.com:6443",
    certSANs: ["old.example.com"],
    taints: [],
    nodes: { one: { host: "198.51.100.11", nodeIP: "192.0.2.11" } },
  });
  expect(controlPlane.args).not.toHaveProperty("metricsServer");
  expect(pools[0].args).toMatchObject({ adopt: true, kubelet: { config: { maxPods: 60 } }, nodes: { two: {} } });
});

it.each(["canal: {mtu: 1400}", "cilium: {}", "external: {}"])("keeps the network %s when it adopts", async (cni) => {
  const { args } = (await edited("cilium: {}", cni)).controlPlane;
  expect([args.podNetwork, args.networkPolicy]).toEqual(["none", undefined]);
});

it("gives a pool the control plane's login where that differs from its own", async () => {
  const [{ args }] = (await imported("kubeone.yaml")).pools;
  const privateKey = { $keyFile: "keys/id_ed25519" };
  expect(args.ssh.user).toBe("worker");
  expect(args.controlPlaneSsh).toEqual({
    user: "admin",
    privateKey,
    proxy: { host: "gate.example.com", user: "admin", privateKey },
  });
});

it("maps OIDC with KubeOne's defaults, a mirror and a proxy with a password", async () => {
  const project = await imported("kubeone.yaml");
  expect(flagsIn(project.controlPlane.args.apiServer)).toMatchObject({
    "oidc-issuer-url": "https://login.example.com",
    "oidc-groups-prefix": "oidc:",
  });
  expect(project.registries[0].args).toEqual({ host: "mirror.example.com", mirrorOf: { "docker.io": "hub" } });
  expect(project.controlPlane.args.httpProxy).toEqual({ url: { $secret: "httpProxyUrl" } });
  expect(leftKeys(project)).toEqual(["helmReleases[0]"]);
});

it.each([
  ["an old version", '"v1.35.2"', "1.30", /1\.30.*Upgrade it with its own tool/],
  ["IPVS", "  cni:", "  kubeProxy: {ipvs: {}}\n  cni:", /IPVS/],
  ["IPv6 first", "  cni:", "  ipFamily: IPv6+IPv4\n  cni:", /IPv4 first/],
])("is a rebuild with %s", async (_, from, to, why) => {
  const { verdict, obstacles, controlPlane } = await edited(from, to);
  expect([verdict, obstacles, controlPlane.args.adopt]).toEqual(["rebuild", [expect.stringMatching(why)], undefined]);
});

it("asks for the patch number and the Node's name where it adopts without them", async () => {
  expect((await edited('"v1.35.2"', "1.35")).controlPlane.args.version).toEqual({ $config: "kubernetesVersion" });
  expect((await edited("      hostname: one\n", "")).todo).toContainEqual(expect.stringMatching(/^Rename the keys/));
});

it("writes dual-stack ranges with IPv4 first", async () => {
  const { args } = (await edited("  cni:", "  ipFamily: IPv4+IPv6\n  podSubnetIPv6: fd00:1::/56\n  cni:")).controlPlane;
  expect([args.podSubnet, args.serviceSubnet]).toEqual(["10.244.0.0/16,fd00:1::/56", "10.96.0.0/12,fd02::/120"]);
});

it("takes the machines and the endpoint from Terraform's output", async () => {
  const hosts = (names, first) => ({
    hostnames: names,
    public_address: names.map((_, index) => `198.51.100.${first + index}`),
    private_address: names.map((_, index) => `192.0.2.${first + index}`),
    ssh_user: "ubuntu",
    ssh_agent_socket: "env:SSH_AUTH_SOCK",
  });
  const output = {
    kubeone_api: { sensitive: false, type: ["object", {}], value: { endpoint: "lb.example.com" } },
    kubeone_hosts: {
      value: { control_plane: { ...hosts(["a", "b"], 11), cluster_name: "made", cloud_provider: "hetzner" } },
    },
    kubeone_static_workers: {
      value: { pool: { ...hosts(["c"], 21), kubelet: { max_pods: 30, kube_reserved: "cpu=1" } } },
    },
    kubeone_workers: { value: { dynamic: { replicas: 2, providerSpec: { operatingSystem: "ubuntu" } } } },
  };
  const manifest = "{apiVersion: kubeone.k8c.io/v1beta2, kind: KubeOneCluster, versions: {kubernetes: 1.35.2}}";
  const project = await imported(
    "bare.yaml",
    { "bare.yaml": manifest, "tf.json": JSON.stringify(output, null, "\t") },
    "tf.json",
  );
  expect(project.controlPlane.args).toMatchObject({
    clusterName: "made",
    controlPlaneEndpoint: "lb.example.com:6443",
    externalCloudProvider: true,
    ssh: { user: "ubuntu" },
    nodes: { a: { host: "198.51.100.11", nodeIP: "192.0.2.11" }, b: { host: "198.51.100.12", nodeIP: "192.0.2.12" } },
  });
  expect(project.pools[0].args.kubelet.config).toEqual({ maxPods: 30, kubeReserved: { cpu: "1" } });
  expect(leftKeys(project)).toEqual(["kubeone_workers.value.dynamic"]);

  const without = await importedText(manifest);
  expect(without.controlPlane.args.nodes).toEqual({ cp1: { host: { $config: "hostOfCp1" } } });
  expect(without.todo[0]).toMatch(/--terraform/);
});
