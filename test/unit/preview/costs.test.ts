import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { COSTS, costsOf } from "../../../lib/cluster/preview/costs";
import { editsOf } from "../../../lib/cluster/preview/edits";
import { effectsOf } from "../../../lib/cluster/preview/effects";
import { certificate } from "../arguments/arguments";
import { fixture } from "../formats/fixtures";
import { controlPlaneNode } from "../render/plans";

const flags = { extraArgs: [{ name: "v", value: "2" }] };
const registry = (kind) => ({ registries: [JSON.parse(fixture(`registry-${kind}.json`))] });
const mounted = { extraVolumes: [{ name: "mine", hostPath: "/etc/mine/", mountPath: "/etc/mine" }] };
const PODS = "apiServer controllerManager scheduler";

// biome-ignore format: an edit to a line
const EDITS = [
  [{ labels: { a: "b" } }, "nodeObject"],
  [{ taints: [] }, "nodeObject"],
  [{ drain: { force: true }, timeoutFactor: 2, etcdBackup: {}, componentVersions: { crictl: "1.30.0" } }, ""],
  [{ kubeProxyMode: "iptables", kubelet: { config: {} }, labels: {}, version: "v1.37.3" }, ""],
  [{ externalEndpoint: "api.example.com" }, "certificate"],
  [{ controlPlaneEndpoint: "api.example.com" }, "endpoint certificate daemonsEndpoint"],
  [{ controlPlaneEndpoint: "api:6443" }, "", { controlPlaneEndpoint: "api" }],
  [{ podSubnet: "10.244.0.0/16,fd00:1::/56", serviceSubnet: "10.96.0.0/12,fd00:2::/112" }, "ipv6 drain kubelet apiServer controllerManager kubeProxy podsIPv6"],
  [{ preKubeadmCommands: ["true"] }, "commands"],
  [{ files: { "/etc/mine/a": { content: "a" } } }, ""],
  [{ files: { "/etc/mine/a": { content: "a" } } }, "scheduler", { scheduler: mounted }],
  [{ files: { "/etc/mine-too": { content: "a" } } }, "", { scheduler: mounted }],
  [{ apiServer: flags }, "apiServer"],
  [{ controllerManager: { patch: { metadata: { labels: { a: "b" } } } } }, "controllerManager"],
  [{ etcd: flags }, "etcd apiServer"],
  [{ clusterConfiguration: { scheduler: flags } }, "scheduler"],
  [{ clusterConfiguration: { dns: { imageTag: "v1" } } }, "dns"],
  [{ dns: { upstreams: ["192.0.2.53"] } }, "dns"],
  [{ virtualIP: { address: "192.0.2.100" } }, "virtualIP certificate"],
  [{ flannel: { backend: "host-gw" } }, "flannel"],
  [{ networkPolicy: true, metricsServer: true, localStorage: true }, "networkPolicy metricsServer localStorage"],
  [{ flannel: { backend: "vxlan", port: 8472 }, networkPolicy: false, dns: { upstreams: [] } }, ""],
  [{ kubeProxyMode: "nftables" }, "kubeProxy"],
  [{ kubelet: flags }, "kubelet"],
  [{ externalCloudProvider: true }, "kubelet"],
  [{ trustedCAs: [certificate] }, "containerd"],
  [{ httpProxy: { url: "http://proxy:3128" } }, "containerd"],
  [registry("basic"), "containerd"],
  [registry("ecr"), "kubelet"],
  [{ imageRepository: "mirror.example.com" }, `containerd loopback etcd ${PODS} kubeProxy dns podNetwork`],
  [{ version: "1.37.4" }, `upgrade drain kubelet ${PODS} kubeProxy dns`],
  [{ componentVersions: { runc: "1.4.5" } }, "drain containerd"],
  [{ kubelet: { config: { cpuManagerPolicy: "static" } } }, "drain kubelet"],
  [{ maintenance: { revision: "2" } }, "drain maintenance", { maintenance: { revision: "1" } }],
  [{ maintenance: { revision: "1", script: "true" } }, "", { maintenance: { revision: "1" } }],
  [{ maintenance: undefined }, "", { maintenance: { revision: "1" } }],
];

it.each(EDITS)("the edit %j has the effects `%s`, and the table of costs gives each", (edit, expected, before = {}) => {
  const [last, next] = [controlPlaneNode(before), controlPlaneNode({ ...before, ...edit })];
  const effects = effectsOf(last, next);
  expect(effects.toSorted()).toEqual(expected.split(" ").filter(Boolean).sort());
  const inTable = editsOf(last, next).flatMap(({ path }) => costsOf(path).flatMap((cost) => cost.effects ?? []));
  expect(inTable).toEqual(expect.arrayContaining(effects));
});

it("has a cost for every argument", () => {
  const declared = ["node", "control-plane", "worker-pool"].flatMap((file) => {
    const source = readFileSync(`lib/cluster/args/${file}.ts`, "utf8");
    const bodies = source.match(/^export interface (NodeSettings|\w+Args)\b.*?^}/gms);
    return bodies.flatMap((body) => [...body.matchAll(/^ {2}(\w+)\??:/gm)].map(([, name]) => name));
  });
  expect(declared).toContain("kubeProxyMode");
  expect(declared.filter((name) => costsOf(name).length === 0)).toEqual(["nodes"]);
});

it("is the table in the manual", async () => {
  const page = readFileSync("docs/changes.md", "utf8");
  const rows = COSTS.map((cost) => `| ${cost.arguments.map((name) => `\`${name}\``).join(", ")} | ${cost.text} |\n`);
  const withTable = page.replace(
    /(\| Argument \| Cost \|\n\|---\|---\|\n)(\|.*\n)+/,
    (_, head) => head + rows.join(""),
  );
  expect(withTable).toContain(rows.join(""));
  await expect(withTable).toMatchFileSnapshot("../../../docs/changes.md");
});
