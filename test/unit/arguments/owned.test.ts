// Each setting that meets the package's own, with a value that is refused and a near neighbour that works.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { controlPlaneProblems } from "../../../lib/cluster/validate/control-plane";
import { CONTAINERD_RULES } from "../../../lib/cluster/validate/owned/containerd";
import { KUBELET_FIELD_RULES, KUBELET_FLAG_RULES } from "../../../lib/cluster/validate/owned/kubelet";
import { FILES_READ } from "../../../lib/cluster/validate/owned/mounts";
import { STATIC_POD_RULES } from "../../../lib/cluster/validate/owned/static-pods";
import { workerPoolProblems } from "../../../lib/cluster/validate/worker-pool";
import { UNKNOWN } from "../../../lib/validation/values";
import { cluster, lines } from "./arguments";

const nodes = { a: { host: "192.0.2.1" }, b: { host: "192.0.2.2" } };
const plane = (args) => lines(controlPlaneProblems({ version: "1.37.3", nodes, ...args }));
const pool = (args) => lines(workerPoolProblems({ cluster, nodes, ...args }));
const flag = (owner, name, value, more = {}) => ({ [owner]: { extraArgs: [{ name, value }], ...more } });
const refusal = (text) => [expect.stringContaining(text)];

describe("a flag", () => {
  it.each([
    ["apiServer", "anonymous-auth", "false", "true", "authentication-config"],
    ["apiServer", "anonymous_auth", "0", "1", "probes would be refused"],
    ["apiServer", "secure-port", "443", "6443", "externalEndpoint"],
    ["apiServer", "bind-address", "127.0.0.1", "0.0.0.0", "no other node can reach"],
    ["apiServer", "authorization-mode", "RBAC", "Node,RBAC,Webhook", "list both"],
    ["apiServer", "etcd-servers", "https://192.0.2.9:2379", "https://192.0.2.1:2379,https://192.0.2.2:2379", "backups"],
    ["apiServer", "service-cluster-ip-range", "10.0.0.0/24", "10.96.0.0/12", "use serviceSubnet"],
    ["apiServer", "audit-policy-file", "/etc/kubernetes/audit.yaml", "/etc/kubernetes/pki/audit.yaml", "extraVolumes"],
    ["apiServer", "audit-log-path", "/etc/kubernetes/pki/audit.log", "-", "readOnly: false"],
    ["controllerManager", "secure-port", "0", "10257", "port 10257"],
    ["controllerManager", "bind-address", "192.0.2.1", "0.0.0.0", "give 0.0.0.0"],
    ["controllerManager", "cluster-cidr", "10.1.0.0/16", "10.244.0.0/16", "use podSubnet"],
    ["controllerManager", "allocate-node-cidrs", "false", "true", "flannel needs a range"],
    ["scheduler", "secure-port", "1", "10259", "port 10259"],
    ["etcd", "data-dir", "/mnt/etcd", "/var/lib/etcd/", "mount the disk at /var/lib/etcd"],
    ["etcd", "wal-dir", "/mnt/wal", "", "mount the disk at /var/lib/etcd"],
    ["etcd", "force-new-cluster", "true", "false", "restore"],
    ["etcd", "listen-client-urls", "https://127.0.0.1:2379", "https://0.0.0.0:2379", "give https://0.0.0.0:2379"],
    [
      "kubelet",
      "container-runtime-endpoint",
      "unix:///run/crio/crio.sock",
      "unix:///var/run/containerd/containerd.sock",
      "our containerd",
    ],
    ["kubelet", "register-node", "false", "true", "register"],
    ["kubelet", "pod-manifest-path", "/srv", "/etc/kubernetes/manifests", "with files"],
    ["kubelet", "port", "1", "10250", "signKubeletCertificates"],
    ["kubelet", "healthz-port", "1", "10248", "kubelet.config.healthzPort"],
  ])("%s %s is refused as %j, and works as %j", (owner, name, refused, works, advice) => {
    expect(plane(flag(owner, name, refused))).toEqual(refusal(advice));
    expect(plane(flag(owner, name, works))).toEqual([]);
    expect(plane(flag(owner, name, UNKNOWN))).toEqual([]);
  });

  it.each([
    [flag("apiServer", "anonymous-auth", "false"), flag("apiServer", "anonymous-auth", "false", { patch: {} })],
    [flag("controllerManager", "allocate-node-cidrs", "false"), { podNetwork: "none" }],
    [flag("controllerManager", "cluster-cidr", "10.1.0.0/16"), { podSubnet: UNKNOWN }],
    [flag("apiServer", "etcd-servers", "https://10.0.0.1:2379"), { nodeSubnet: "10.0.0.0/24" }],
    [flag("etcd", "name", "one"), { nodes: { a: nodes.a } }],
    [flag("kubelet", "port", "1"), { externalCloudProvider: true }],
  ])("is let through where other arguments can make it work (%#)", (refused, mended) => {
    expect(plane(refused)).toHaveLength(1);
    expect(plane({ ...refused, ...mended })).toEqual([]);
  });

  it("is judged by the innermost mount", () => {
    const volume = (name, mountPath, readOnly) => ({ name, hostPath: mountPath, mountPath, readOnly });
    const logTo = (...extraVolumes) => plane(flag("apiServer", "audit-log-path", "/a/log/audit.log", { extraVolumes }));
    expect(logTo(volume("a", "/a"))).toEqual(refusal('read-only mount "/a"'));
    expect(logTo(volume("a", "/a"), volume("log", "/a/log", false))).toEqual([]);
    expect(logTo(volume("a", "/a/lo"))).toEqual([]);
  });
});

describe("kubelet.config", () => {
  const onNode = (config) => pool({ nodes: { a: { ...nodes.a, kubelet: { config } } } });

  it.each([
    [{ maxpods: 250 }, "nodes.a.kubelet.config.maxpods would be ignored by the kubelet: write maxPods"],
    [{ "max-pods": 250 }, "write maxPods"],
    [{ maxPods: "250" }, "must be a number, not a string: leave out the quotes"],
    [{ failSwapOn: "false" }, "must be true or false"],
    [{ shutdownGracePeriod: 30 }, "must be a string"],
    [{ clusterDNS: "10.96.0.10" }, "must be a list"],
    [{ evictionHard: "memory.available<1Gi" }, "must be an object"],
    [{ healthzPort: 0 }, "proved through that port"],
    [{ serverTLSBootstrap: false }, "set signKubeletCertificates to false"],
  ])("refuses %j", (config, message) => {
    expect(onNode(config)).toEqual(refusal(message));
  });

  it("takes a later version's field, an unknown value, and a worker's own folder of static pods", () => {
    expect(onNode({ newIn140: "x", maxPods: UNKNOWN, resolvConf: null, staticPodPath: "/srv" })).toEqual([]);
  });
});

describe("containerdConfig", () => {
  const old = (settings) => pool({ containerdConfig: { plugins: { "io.containerd.grpc.v1.cri": settings } } });

  it.each([
    [{ containerd: { runtimes: {} } }, 'write plugins["io.containerd.cri.v1.runtime"].containerd.runtimes'],
    [{ containerd: { snapshotter: "zfs" } }, 'write plugins["io.containerd.cri.v1.images"].snapshotter'],
    [{ registry: {} }, 'write plugins["io.containerd.cri.v1.images"].registry'],
    [{ sandbox_image: "pause" }, "follows imageRepository"],
  ])("refuses containerd 1's %j, with the new key", (settings, advice) => {
    expect(old(settings)).toEqual(refusal(advice));
  });

  it("takes the keys that stayed", () => {
    expect(old({ stream_idle_timeout: "1h" })).toEqual([]);
  });

  it.each([[{ grpc: { address: "/run/other.sock" } }], [{ disabled_plugins: ["cri"] }]])(
    "refuses %j",
    (containerdConfig) => {
      expect(pool({ containerdConfig })).toEqual(refusal("the kubelet"));
    },
  );
});

it("takes a static pod of the user's in files, but not one of kubeadm's", () => {
  const manifest = (name) => plane({ files: { [`/etc/kubernetes/manifests/${name}.yaml`]: { content: "" } } });
  expect(manifest("kube-vip")).toEqual([]);
  expect(manifest("kube-scheduler")).toEqual(refusal("use scheduler"));
});

it("has each setting in the docs' table", () => {
  const rules = [
    ...Object.values(STATIC_POD_RULES).flat(),
    ...KUBELET_FLAG_RULES,
    ...KUBELET_FIELD_RULES,
    ...CONTAINERD_RULES,
  ];
  const page = readFileSync("docs/owned-settings.md", "utf8");
  expect(
    [...rules.flatMap(({ names }) => names), ...FILES_READ].filter((name) => !page.includes(`\`${name}\``)),
  ).toEqual([]);
});
