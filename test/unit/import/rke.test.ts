import { expect, it } from "vitest";
import { flagsIn, imported, importedText, leftKeys, whyLeft } from "./importing";

const ONE_NODE = "nodes: [{address: 192.0.2.11, user: a, role: [controlplane, etcd]}]\n";

it("makes a control plane and a pool of the nodes, with the key named by its path", async () => {
  const { controlPlane, pools } = await imported("cluster.yml");
  const ssh = { user: "rancher", privateKey: { $keyFile: "keys/id_ed25519" } };
  expect(controlPlane.args).toMatchObject({ ssh, taints: [], clusterName: "shop" });
  expect(controlPlane.args.nodes).toEqual({
    cp1: { host: "198.51.100.11", nodeIP: "192.0.2.11" },
    cp2: { host: "198.51.100.12", nodeIP: "192.0.2.12" },
  });
  expect(pools.map(({ args }) => args)).toEqual([
    {
      ssh,
      kubelet: { extraArgs: [{ name: "max-pods", value: "200" }] },
      labels: { gpu: "yes", rack: "007" },
      taints: [{ key: "gpu", value: "true", effect: "NoSchedule" }],
      nodes: { w1: { host: "192.0.2.21" } },
    },
  ]);
});

it("is a rebuild on a supported version, with RKE1's ranges and with policies still enforced", async () => {
  const { verdict, obstacles, controlPlane } = await imported("cluster.yml");
  expect([verdict, obstacles]).toEqual(["rebuild", [expect.stringMatching(/Docker/), expect.stringMatching(/1\.30/)]]);
  expect(controlPlane.args).toMatchObject({
    version: "1.37.3",
    podSubnet: "10.42.0.0/16",
    serviceSubnet: "10.43.0.0/16",
    networkPolicy: true,
  });
  expect(controlPlane.args).not.toHaveProperty("adopt");
});

it("maps backups, the audit log, admission plugins, registries and the ingress", async () => {
  const { controlPlane, registries, ingress } = await imported("cluster.yml");
  expect(controlPlane.args.etcdBackup).toEqual({
    schedule: "00/6:00",
    keep: 12,
    ageKey: { $secret: "ageKey" },
    s3: {
      bucket: "backups",
      endpoint: "https://s3.example.com",
      accessKeyId: { $secret: "accessKeyId" },
      secretAccessKey: { $secret: "secretAccessKey" },
    },
  });
  expect(flagsIn(controlPlane.args.apiServer)).toMatchObject({
    "enable-admission-plugins": "PodNodeSelector,AlwaysPullImages",
    "oidc-client-secret": { $secret: "oidcClientSecret" },
    "audit-log-path": "/var/log/kube-audit/audit-log.json",
  });
  expect(registries[0].args.basic).toEqual({ username: "nodes", password: { $secret: "registryPassword" } });
  expect(ingress.args).toEqual({
    controller: "ingress-nginx",
    defaultClass: true,
    config: { "use-forwarded-headers": "true" },
  });
});

it("lists what it leaves out, and what validation refuses, each with its reason", async () => {
  const project = await imported("cluster.yml");
  const refused = ["shop", "workers"].map((name) => `kubelet.extraArgs["node-ip"] of ${name}`);
  expect(leftKeys(project)).toEqual([...refused, "nodes[3]", "addons", "invented_key"]);
  expect(whyLeft(project, refused[0])).toMatch(/use nodeIP or nodeSubnet/);
  expect(whyLeft(project, "nodes[3]")).toMatch(/only etcd/);
  expect(project.defaults).toContain("nodes[0].docker_socket");
});

it("keeps kubeadm's taint beside a control-plane node's own", async () => {
  const { controlPlane } = await importedText(ONE_NODE.replace("user: a", "taints: [{key: a, effect: NoExecute}]"));
  expect(controlPlane.args.taints.map(({ key }) => key)).toEqual(["node-role.kubernetes.io/control-plane", "a"]);
});

it("falls back on RKE1's own key path, says that the key is missing, and gives none beside an agent", async () => {
  const { controlPlane } = await importedText(ONE_NODE);
  expect(controlPlane.args.ssh.privateKey).toEqual({ $keyFile: "~/.ssh/id_rsa" });
  expect((await importedText(`${ONE_NODE}ssh_key_path: gone`)).todo.at(-1)).toMatch(/reads gone, which is not on/);
  expect((await importedText(`${ONE_NODE}ssh_agent_auth: true`)).controlPlane.args.ssh).toEqual({ user: "a" });
});

it("takes the ranges from flags that override their keys", async () => {
  const services =
    "services: {kube-controller: {cluster_cidr: 10.1.0.0/16, extra_args: {cluster-cidr: '10.2.0.0/16,fd00::/56'}}}";
  const project = await importedText(ONE_NODE + services);
  expect(project.controlPlane.args.podSubnet).toBe("10.2.0.0/16,fd00::/56");
  expect(project.controlPlane.args).not.toHaveProperty("controllerManager");
  expect(leftKeys(project)).toEqual(['services["kube-controller"].cluster_cidr']);
});

it("leaves a problem that it cannot take out to the user", async () => {
  const { todo } = await importedText(ONE_NODE.replace("192.0.2.11", "10.42.0.5"));
  expect(todo).toContainEqual(expect.stringMatching(/^Mend cluster in index.ts: nodes.cp1.host .* inside podSubnet/));
});

it.each(["NFC", "NFD"])("makes a project's name of a cluster's that has accents, in %s", async (form) => {
  expect((await importedText(`${ONE_NODE}cluster_name: ${"Café Zürich".normalize(form)}`)).name).toBe("cafe-zurich");
});
