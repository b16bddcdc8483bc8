import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { controlPlaneProblems } from "../../../lib/cluster/validate/control-plane";
import { workerPoolProblems } from "../../../lib/cluster/validate/worker-pool";
import { UNKNOWN } from "../../../lib/validation/values";
import { certificate, cluster, fullControlPlane, fullPool, hostKey, lines, privateKey } from "./arguments";

const seed = { seed: 3, numRuns: 300 };
const plane = (args) =>
  lines(controlPlaneProblems({ version: "1.37.3", nodes: { a: { host: "192.0.2.1" } }, ...args }));
const pool = (args) => lines(workerPoolProblems({ cluster, nodes: { a: { host: "192.0.2.1" } }, ...args }));
const node = (fields) => ({ nodes: { a: { host: "192.0.2.1", ...fields } } });
const pair = (a, b) => ({ nodes: { a: { host: "a", ...a }, b: { host: "b", ...b } } });
const many = (count) => ({
  nodes: Object.fromEntries(Array.from({ length: count }, (_, i) => [`n${i}`, { host: `n${i}` }])),
});
const file = (path, content = "") => ({ files: { [path]: { content } } });
const flag = (name, value = "x") => ({ kubelet: { extraArgs: [{ name, value }] } });
const taint = { key: "a", effect: "NoSchedule" };
const mount = { name: "a", hostPath: "/a", mountPath: "/a" };

const shared = [
  ['nodes["NUC-1"] is not a valid Node name: write "nuc-1"', { nodes: { "NUC-1": { host: "a" } } }],
  ['write "buro-1"', { nodes: { " Büro_1": { host: "a" } } }],
  ["is too long for a Node name", { nodes: { [`${"a".repeat(40)}.${"b".repeat(23)}`]: { host: "a" } } }],
  ["nodes has 501 nodes, and the limit is 500", many(501)],
  ["nodes must be an object, not a list", { nodes: [{ host: "a" }] }],
  ["nodes.a.host is required", node({ host: undefined })],
  ['nodes.a.host is "root@a", which includes a user', node({ host: "root@a" })],
  ["includes a port", node({ host: "a:22" })],
  ["includes a port", node({ host: "[2001:db8::1]:22" })],
  ["is a URL", node({ host: "ssh://a" })],
  ["has blanks, a line break or a byte order mark around it", node({ host: "a\r\n" })],
  ["contains blanks", node({ host: "a b" })],
  ["starts with a dash", node({ host: "-a" })],
  ["is not an IPv4 address", node({ host: "192.0.2.010" })],
  ["other nodes can reach", node({ nodeIP: "127.0.0.1" })],
  ['nodes.b.host is "A.", the same as nodes.a.host', pair({}, { host: "A.", ssh: { port: 22 } })],
  ["the same as nodes.a.host", pair({ host: "2001:db8::1" }, { host: "2001:DB8:0::1" })],
  ["the same as nodes.a.nodeIP", pair({ nodeIP: "192.0.2.1" }, { nodeIP: "192.0.2.1" })],
  ["the same as nodes.a.providerID", pair({ providerID: "aws:////i-1" }, { providerID: "aws:///eu-west-1a/i-1" })],
  ['version is the number "1.36"', { version: 1.36 }],
  ["has no patch number", { version: "1.36" }],
  ["is not an exact version", { version: "latest" }],
  ["is too old: use 1.34 to 1.38", { version: "1.33.9" }],
  ['has host bits set: write "192.0.2.0/24"', { nodeSubnet: "192.0.2.1/24" }],
  ['nodeSubnet ("10.244.3.0/24") overlaps', { nodeSubnet: "10.244.3.0/24" }],
  ['nodes.a.host is "10.100.0.1", inside', node({ host: "10.100.0.1" })],
  ['nodes.a.nodeIP is "10.244.0.1", inside', node({ nodeIP: "10.244.0.1" })],
  ['nodes.a.labels["a b"] is not a valid label key', node({ labels: { "a b": UNKNOWN } })],
  ["is not a valid label value", { labels: { a: "x y" } }],
  ["labels.a must be a string, not a boolean: put it in quotes", { labels: { a: true } }],
  ["keeps for itself", { labels: { "pulumi-kubeadm/a": "" } }],
  ["keeps for itself", node({ annotations: { "pulumi-kubeadm/a": "" } })],
  ["keeps for itself", { taints: [{ ...taint, key: "pulumi-kubeadm/a" }] }],
  [
    "nodes.a.annotations come to more than",
    { annotations: { a: "x".repeat(2e5) }, ...node({ annotations: { b: "x".repeat(1e5) } }) },
  ],
  ["taints[1] has the same key and effect as taints[0]", { taints: [taint, { ...taint, value: "b" }] }],
  ['must be one of NoSchedule, PreferNoSchedule, NoExecute, not "Never"', { taints: [{ ...taint, effect: "Never" }] }],
  ["lables is not a known key: did you mean labels?", { lables: UNKNOWN }],
  ["nodes.a.nodeIp is not a known key: did you mean nodeIP?", node({ nodeIp: "192.0.2.1" })],
  ["drain.grace is not a known key: use one of abandonVolumesOn, force, timeoutSeconds", { drain: { grace: 1 } }],
  ["ssh.privateKey looks like a path", { ssh: { privateKey: "~/.ssh/id_ed25519" } }],
  ["is a public key", { ssh: { privateKey: hostKey } }],
  ["has lost its line breaks", { ssh: { privateKey: privateKey.replaceAll("\n", "\\n") } }],
  ["is cut off", { ssh: { privateKey: privateKey.slice(0, 60) } }],
  ["ssh.proxy.hostKey is a fingerprint", { ssh: { proxy: { host: "b", hostKey: "SHA256:abc" } } }],
  ["starts with a host name", { ssh: { hostKey: `a ${hostKey}` } }],
  ["has several lines", { ssh: { hostKey: `${hostKey}\n${hostKey}` } }],
  ["is damaged or cut off", { ssh: { hostKey: hostKey.slice(0, -4) } }],
  ["ssh.port must be a whole number from 1 to 65535", { ssh: { port: 0 } }],
  ["is not a user name", { ssh: { user: "-x" } }],
  ["is not an absolute path", file("etc/a")],
  ['write "/var/lib/etcd/a"', file("/etc/../var/lib/etcd/a")],
  ["would change /etc/kubernetes/pki", file("/etc/kubernetes/pki/ca.key")],
  ["use containerdConfig", file("/etc/containerd/config.toml")],
  ["is a folder", file("/etc/kubernetes")],
  ['lies under "/a", which is also a file', { ...file("/a"), ...node(file("/a/b")) }],
  ["nodes.a.files come to more than 1 MiB", { ...file("/a", "é".repeat(3e5)), ...node(file("/b", "é".repeat(3e5))) }],
  ["is not an octal mode", { files: { "/a": { content: "", mode: "0689" } } }],
  ["starts with a dash", flag("--v")],
  ["contains a line break", flag("v", "1\n2")],
  ["use nodeIP or nodeSubnet", node(flag("node_ip"))],
  ["use registries", flag("image-credential-provider-config")],
  ["trustedCAs[0] is not a PEM certificate", { trustedCAs: ["ca.pem"] }],
  ["damaged certificate (number 2)", { trustedCAs: [certificate + certificate.slice(0, 200)] }],
  ["holds a private key", { trustedCAs: [certificate + privateKey] }],
  ["httpProxy.url must start with http:// or https://", { httpProxy: { url: "proxy:3128" } }],
  ["give each as its own entry", { httpProxy: { url: "http://p", noProxy: ["a,b"] } }],
  ["downloadMirror contains ?", { downloadMirror: "https://m/?a" }],
  ["did you mean cniPlugins?", { componentVersions: { "cni-plugins": "1.8.0" } }],
  ["use 2.0.0 or later", { componentVersions: { containerd: "1.7.28" } }],
  ["is not an exact version", { componentVersions: { runc: "^1.3.0" } }],
  ["containerdConfig.version is set by this package", { containerdConfig: { version: 2 } }],
  [
    "pinned_images is set by this package",
    { containerdConfig: { plugins: { "io.containerd.cri.v1.images": { pinned_images: {} } } } },
  ],
  ["containerdConfig.a[0] is null", { containerdConfig: { a: [null] } }],
  ["is not one line of printable text", { owner: "a\nb" }],
  ['maintenance.revision is "", which is empty', { maintenance: { revision: "" } }],
  ["preKubeadmCommands[0] contains a NUL", { preKubeadmCommands: ["a\0"] }],
  ["contains half of a surrogate pair", { kubelet: { config: { "\ud800": 1 } } }],
  ["is a key that Pulumi drops", { labels: JSON.parse('{"__proto__":"a"}') }],
  ["labels is a Map", { labels: new Map() }],
  ["registries[0] is not the `registry` output", { registries: ["registry.example.com"] }],
] as const;

describe.each([
  ["a control plane", plane],
  ["a pool", pool],
])("%s", (_, check) => {
  it.each(shared)("reports only: %s", (message, args) =>
    expect(check(args)).toEqual([expect.stringContaining(message)]),
  );

  it("puts a registry's problem at its place in the list", () => {
    expect(check({ registries: [1] })[0]).toMatch(/^registries\[0\] /);
  });

  it("takes equal hosts behind different bastions for different machines", () => {
    expect(check(pair({ ssh: { proxy: { host: "x" } } }, { host: "a", ssh: { proxy: { host: "y" } } }))).toEqual([]);
  });

  it("reports all problems at once", () => {
    expect(
      check({ version: "x", nodes: { A: { host: "", labels: { "a b": "c d" } } }, wipe: 1, other: 1 }),
    ).toHaveLength(7);
  });

  it("never shows keys, passwords or file contents", () => {
    const found = check({
      ssh: { privateKey: "hunter2 x", hostKey: "hunter2", password: ["hunter2"], user: privateKey },
      httpProxy: { url: "http://me:hunter2#@proxy" },
      files: { "/a": "hunter2", "/b": { content: "hunter2\0" } },
      ...node({ host: "ssh://me:hunter2@a" }),
    });
    expect(found).toHaveLength(8);
    expect(found.join()).not.toMatch(/hunter2|BEGIN PRIVATE/);
  });
});

it.each([
  ["nodes is empty", { nodes: {} }],
  ["nodes are all offline", node({ offline: true })],
  ["version is required", { version: undefined }],
  ['podSubnet ("10.0.0.0/8") overlaps serviceSubnet (10.96.0.0/12 by default)', { podSubnet: "10.0.0.0/8" }],
  ["is IPv6", { podSubnet: "fd00::/48" }],
  ["is too large: use a /12 to a /28", { serviceSubnet: "10.0.0.0/11" }],
  ["is too small: use a /12 to a /28", { serviceSubnet: "10.0.0.0/29" }],
  ["has room for 2 of 3", { podSubnet: "10.244.0.0/23", ...many(3) }],
  ["has room for 0 of 1", { podSubnet: "10.244.0.0/25", podNetwork: "none" }],
  ["use a /8 or a smaller range", { podSubnet: "12.0.0.0/7" }],
  ["has a scheme", { controlPlaneEndpoint: "https://api:6443" }],
  ["has no port from 1 to 65535", { externalEndpoint: "api:70000" }],
  ["must be in lower case", { certSANs: ["API.example.com"] }],
  ["without a tag", { imageRepository: "example.com/k8s:v1" }],
  ["use podSubnet", { clusterConfiguration: { networking: { podSubnet: UNKNOWN } } }],
  ["clusterConfiguration.etcd.local must be an object", { clusterConfiguration: { etcd: { local: null } } }],
  ["use kubeProxyMode", { kubeProxyConfig: { mode: "ipvs" } }],
  ["each mount needs its own", { apiServer: { extraVolumes: [mount, { ...mount, name: "b" }] } }],
])("a control plane reports only: %s", (message, args) =>
  expect(plane(args)).toEqual([expect.stringContaining(message)]),
);

it.each([
  ["cluster is required", { cluster: undefined }],
  ["update pulumi-kubeadm", { cluster: { schemaVersion: 2 } }],
  ["is not a ControlPlane's cluster", { cluster: "prod" }],
  ["cluster.apiPort is required", { cluster: { ...cluster, apiPort: undefined } }],
  ["is newer than the cluster's", { version: "1.37.10" }],
  ["more than 3 minors behind", { version: "1.34.0", cluster: { ...cluster, version: "1.38.0" } }],
  ["has the name of a control-plane node", { nodes: { cp1: { host: "a" } } }],
  ['the address of the control-plane node "cp1"', node({ nodeIP: "192.0.2.11" })],
  ["has room for 256", many(256)],
  ["maxUnavailable must be a whole number", { maxUnavailable: 0 }],
])("a pool reports only: %s", (message, args) => expect(pool(args)).toEqual([expect.stringContaining(message)]));

it("accepts an empty pool, a cluster with more fields, and 500 nodes once the pod range check is waived", () => {
  expect(pool({ nodes: {}, cluster: { ...cluster, later: 1 } })).toEqual([]);
  expect(pool({ ...many(500), ignorePreflightErrors: ["PodSubnetSize"] })).toEqual([]);
});

it("finds an overlap exactly when two ranges share an address", () => {
  const range = fc
    .tuple(fc.integer({ min: 0, max: 2 ** 14 - 1 }), fc.integer({ min: 12, max: 24 }))
    .map(([block, bits]) => {
      const size = 2 ** (24 - bits);
      const first = block - (block % size);
      return { first, last: first + size - 1, text: `10.${first >> 8}.${first & 255}.0/${bits}` };
    });
  fc.assert(
    fc.property(range, range, (a, b) => {
      expect(plane({ podSubnet: a.text, serviceSubnet: b.text })).toHaveLength(
        a.first <= b.last && b.first <= a.last ? 1 : 0,
      );
    }),
    seed,
  );
});

it("accepts every spelling of a name that it suggests", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."aZ9-_. é!") }), (name) => {
      const spelling = /write "(.*)"/.exec(plane({ nodes: { [name]: { host: "a" } } }).join())?.[1];
      fc.pre(spelling !== undefined);
      expect(plane({ nodes: { [spelling]: { host: "a" } } })).toEqual([]);
    }),
    seed,
  );
});

const pathsIn = (value) => [
  [],
  ...(typeof value === "object" && value ? Object.entries(value) : []).flatMap(([key, item]) =>
    pathsIn(item).map((path) => [key, ...path]),
  ),
];
const replace = (value, [key, ...rest], by) =>
  key === undefined
    ? by
    : Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replace(value[key], rest, by) });

describe.each([
  ["a control plane", controlPlaneProblems, fullControlPlane],
  ["a pool", workerPoolProblems, fullPool],
])("%s with every argument", (_, check, full) => {
  it("is accepted", () => expect(lines(check(full))).toEqual([]));

  it("is accepted whichever value is unknown", () => {
    for (const path of pathsIn(full)) expect(lines(check(replace(full, path, UNKNOWN))), path.join(".")).toEqual([]);
  });

  it("gets one-line problems, never an exception, whatever stands in place of a value", () => {
    const anything = fc.anything({
      withBigInt: true,
      withDate: true,
      withMap: true,
      withNullPrototype: true,
      stringUnit: "binary",
    });
    fc.assert(
      fc.property(fc.constantFrom(...pathsIn(full)), anything, (path, value) => {
        expect(lines(check(replace(full, path, value))).join()).not.toMatch(/\n|Invalid input|\[object /);
      }),
      { ...seed, numRuns: 1500 },
    );
  });
});

it.each([
  [{ externalCloudProvider: true, signKubeletCertificates: true }, ["signKubeletCertificates"]],
  [{ etcdBackup: { keep: 0 } }, ["etcdBackup", "keep"]],
  [{ etcdBackup: { schedule: "daily\nExecStart=x" } }, ["etcdBackup", "schedule"]],
  [{ adopt: "yes" }, ["adopt"]],
])("refuses %j", (args, path) => {
  const problems = controlPlaneProblems({ version: "1.36.8", nodes: { a: { host: "a" } }, ...args });
  expect(problems.map((problem) => problem.path)).toEqual([path]);
});
