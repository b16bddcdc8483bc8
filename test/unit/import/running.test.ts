import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { draftOf } from "../../../lib/cli/import/live/cluster";
import { survey } from "../../../lib/cli/import/live/survey";
import { projectOf } from "../../../lib/cli/import/project/project";
import { adoptionProblems } from "../../../lib/cluster/adoption/node";
import { clusterConfiguration } from "../../../lib/cluster/node/kubeadm";
import { clusterSettings, nodePlan } from "../../../lib/cluster/plan/plan";
import { runOverSsh } from "../../../lib/ssh/client";
import { toToml } from "../../../lib/text/serialize";
import { merge } from "../../../lib/validation/values";
import { CONTAINERD, describeCluster, manifest, PODS, RUNTIME, startCluster, withCgroups } from "./running-cluster";

vi.mock("../../../lib/ssh/client");

const PLAIN = {
  nodes: { cp1: { address: "192.0.2.11" }, w1: { address: "192.0.2.21" }, w2: { address: "192.0.2.22" } },
};
const flag = (name, value) => ({ name, value });

const TUNED = merge(PLAIN, {
  configuration: {
    clusterName: "prod",
    controlPlaneEndpoint: "api.example.com:8443",
    imageRepository: "mirror.example.com/k8s",
    encryptionAlgorithm: "ECDSA-P256",
    networking: { podSubnet: "10.50.0.0/16", serviceSubnet: "10.60.0.0/16", dnsDomain: "prod.internal" },
    apiServer: { certSANs: ["old.example.com"], extraArgs: [flag("event-ttl", "2h")] },
  },
  kubeProxy: { mode: "nftables", conntrack: { maxPerCore: 0 } },
  pods: {
    apiServer: {
      extraArgs: [flag("event-ttl", "2h"), flag("encryption-provider-config", "/secrets/key.yaml")],
      extraVolumes: [{ name: "secrets", hostPath: "/srv/secrets", mountPath: "/secrets", readOnly: true }],
    },
    scheduler: { extraArgs: [flag("leader-elect", "false")], resources: { requests: { cpu: "1" } } },
    etcd: { extraArgs: [flag("quota-backend-bytes", "4294967296")] },
  },
  nodes: {
    cp1: { taints: [] },
    cp2: { address: "192.0.2.12" },
    w1: {
      flags: ["--max-pods", "42"],
      kubelet: { failSwapOn: false, clusterDNS: ["10.60.0.10"], featureGates: { Some: false } },
      labels: { disk: "ssd" },
      taints: [
        { key: "gpu", effect: "NoSchedule" },
        { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" },
      ],
    },
    w2: { version: "1.35.4", runtime: "containerd://2.1.5", containerd: { root: "/data", ...withCgroups(false) } },
  },
});

async function importFrom(spec, { host = "192.0.2.11", hosts = {}, cluster = startCluster(spec) } = {}) {
  vi.mocked(runOverSsh).mockImplementation(cluster.run);
  const surveyed = await survey({ host, ssh: { hostKey: undefined } }, new Map(Object.entries(hosts)));
  return JSON.parse(JSON.stringify(projectOf(draftOf(surveyed, { user: "admin" }))));
}

/** What the first `up` would refuse, by the adoption's own comparison. */
function differences(spec, { controlPlane, pools }) {
  const found = describeCluster(spec);
  const cluster = clusterSettings(controlPlane.name, controlPlane.args);
  return [controlPlane, ...pools].flatMap(({ args }) => {
    const component = { role: args === controlPlane.args ? "control-plane" : "worker", cluster, args };
    const nodes = Object.entries(args.nodes).map(([name, node]) => {
      const nodeIP = node.nodeIP ?? node.host;
      const ours = clusterConfiguration(component);
      const wanted = {
        ...Object.fromEntries(
          Object.entries(PODS).map(([key, pod]) => [
            `${pod}-wanted`,
            manifest(pod, nodeIP, ours[key].local ?? ours[key]),
          ]),
        ),
        containerdWanted: toToml(merge(merge(CONTAINERD, withCgroups(true)), args.containerdConfig)),
        containerdWantedVersion: `containerd-${args.componentVersions?.containerd ?? "2.3.8"}`,
      };
      return { plan: nodePlan(component, name, node), facts: { nodeIP, found: { ...found[name], ...wanted } } };
    });
    return adoptionProblems(nodes);
  });
}

it("writes no more for a plain cluster than its adoption needs", async () => {
  const project = await importFrom(PLAIN);
  expect([project.verdict, project.todo]).toEqual(["adopt", []]);
  expect(project.controlPlane.args).toEqual({
    adopt: true,
    version: "1.36.8",
    clusterName: "kubernetes",
    controlPlaneEndpoint: "192.0.2.11:6443",
    encryptSecrets: false,
    podNetwork: "none",
    ssh: { user: "admin" },
    nodes: { cp1: { host: "192.0.2.11" } },
  });
  expect(project.pools.map(({ args }) => args)).toEqual([
    { adopt: true, ssh: { user: "admin" }, nodes: { w1: { host: "192.0.2.21" }, w2: { host: "192.0.2.22" } } },
  ]);
  expect(differences(PLAIN, project)).toEqual([]);
  expect(project.notes).toContainEqual(expect.stringContaining("the pod network (calico)"));
});

it.each([
  ["was tuned and edited by hand", TUNED],
  ["has no kube-proxy", { ...PLAIN, kubeProxy: null }],
  ["has a cloud controller", merge(PLAIN, { nodes: { cp1: { flags: ["--cloud-provider=external"] } } })],
])("leaves an adoption no difference to find in a cluster that %s", async (_, spec) => {
  expect(differences(spec, await importFrom(PLAIN))).not.toEqual([]);
  const project = await importFrom(spec);
  expect([project.todo, project.leftOut, differences(spec, project)]).toEqual([[], [], []]);
});

it("also keeps what an adoption does not compare, and gives unlike workers pools of their own", async () => {
  const { controlPlane, pools } = await importFrom(TUNED);
  expect(controlPlane.args.scheduler.patch.spec.containers).toEqual([
    { name: "kube-scheduler", resources: { requests: { cpu: "1" } } },
  ]);
  expect(controlPlane.args.clusterConfiguration.dns).toEqual({ imageRepository: "mirror.example.com/k8s" });
  expect(pools[0].args).toMatchObject({ labels: { disk: "ssd" }, taints: [{ key: "gpu", effect: "NoSchedule" }] });
  expect(pools[0].args.kubelet.config).toEqual({ failSwapOn: false, featureGates: { Some: false } });
  expect(pools[1]).toMatchObject({
    name: "workers-2",
    args: { version: "1.35.4", componentVersions: { containerd: "2.1.5" } },
  });
});

it("changes no file on any machine", async () => {
  const cluster = startCluster(TUNED);
  const contents = () =>
    readdirSync(cluster.folder, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [path, entry.isFile() && readFileSync(path, "utf8")];
    });
  const before = contents();
  expect((await importFrom(TUNED, { cluster })).todo).toEqual([]);
  expect(contents()).toEqual(before);
});

it("keeps secrets in flags, in containerd's settings and in its environment out of the project", async () => {
  const registry = { configs: { "r.example.com": { auth: { username: "u", password: "hidden-registry" } } } };
  const project = await importFrom(
    merge(PLAIN, {
      pods: { apiServer: { extraArgs: [flag("oidc-client-secret", "hidden-flag")] } },
      nodes: {
        w1: {
          containerd: { plugins: { [RUNTIME.replace("runtime", "images")]: { registry } } },
          files: {
            "proc/containerd/environ": "HTTPS_PROXY=http://u:hidden-proxy@p\0",
            "etc/containerd/certs.d/docker.io/hosts.toml": "",
          },
        },
      },
    }),
  );
  expect(JSON.stringify(project)).not.toContain("hidden-");
  expect(project.config).toEqual([{ $secret: "oidcClientSecret" }, { $secret: "password" }]);
  expect(project.todo).toEqual([expect.stringContaining("httpProxy"), expect.stringContaining("docker.io in certs.d")]);
});

it("says which node it could not read, and reaches it where it is told to", async () => {
  const spec = merge(PLAIN, { nodes: { w2: { host: "198.51.100.22", flags: ["--max-pods=9"] } } });
  expect((await importFrom(spec)).todo).toEqual([
    expect.stringMatching(/^w2 could not be read .*no route to host.*--node w2=HOST/),
  ]);
  const project = await importFrom(spec, { hosts: { w2: "198.51.100.22" } });
  expect(project.pools[0].args.nodes.w2).toMatchObject({ host: "198.51.100.22", nodeIP: "192.0.2.22" });
  expect(differences(spec, project)).toEqual([]);
  expect((await importFrom(spec, { hosts: { w2: "192.0.2.21" } })).todo[0]).toMatch(/another machine answers there/);
  await expect(importFrom(spec, { hosts: { w3: "192.0.2.21" } })).rejects.toThrow("has only cp1, w1, w2");
});

it("says where control-plane nodes differ in what the program has once", async () => {
  const odd = {
    address: "192.0.2.12",
    pods: { scheduler: { extraArgs: [flag("v", "4")] } },
    containerd: { root: "/data" },
  };
  const { todo } = await importFrom(merge(PLAIN, { nodes: { cp2: odd } }));
  expect(todo).toEqual([
    expect.stringMatching(/^kube-scheduler has other settings on cp2/),
    expect.stringMatching(/containerd.*cp2/),
  ]);
});

it.each([
  ["IPVS", { kubeProxy: { mode: "ipvs" } }, /IPVS/],
  ["CRI-O", { nodes: { w1: { runtime: "cri-o://1.36.0" } } }, /runtime is cri-o/],
  ["external etcd", { configuration: { etcd: { external: { endpoints: ["https://etcd"] } } } }, /etcd does not run/],
  ["Kubespray's folder", { configuration: { certificatesDir: "/etc/kubernetes/ssl" } }, /certificatesDir/],
  ["an old version", { configuration: { kubernetesVersion: "v1.31.2" } }, /1\.31/],
])("does not adopt a cluster with %s", async (_, change, why) => {
  const { verdict, obstacles, controlPlane } = await importFrom(merge(PLAIN, change));
  expect([verdict, obstacles, controlPlane.args.adopt]).toEqual(["rebuild", [expect.stringMatching(why)], undefined]);
});

it("gives a dual-stack node both its addresses, IPv4 first", async () => {
  const networking = { podSubnet: "10.244.0.0/16,fd00:1::/56", serviceSubnet: "10.96.0.0/12,fd00:2::/112" };
  vi.mocked(runOverSsh).mockImplementation(
    startCluster(merge(PLAIN, { configuration: { networking }, nodes: { cp1: { ipv6: "2001:db8::11" } } })).run,
  );
  const draft = draftOf(await survey({ host: "192.0.2.11" }, new Map()), {});
  expect([draft.obstacles, draft.machines[0].args.nodeIP]).toEqual([[], "192.0.2.11,2001:db8::11"]);
  expect(draft.controlPlane).toMatchObject(networking);
});

it("refuses a worker, and a machine that does not answer", async () => {
  await expect(importFrom(PLAIN, { host: "192.0.2.21" })).rejects.toThrow("192.0.2.21 is not a control-plane node");
  await expect(importFrom(PLAIN, { host: "192.0.2.99" })).rejects.toThrow(
    "192.0.2.99 could not be read: no route to host",
  );
});
