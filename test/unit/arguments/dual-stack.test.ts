import { expect, it } from "vitest";
import { managedFiles } from "../../../lib/cluster/node/managed-files";
import { flannelSettings } from "../../../lib/cluster/pod-network/flannel";
import { controlPlaneProblems } from "../../../lib/cluster/validate/control-plane";
import { workerPoolProblems } from "../../../lib/cluster/validate/worker-pool";
import { UNKNOWN } from "../../../lib/validation/values";
import { controlPlaneNode } from "../render/plans";
import { cluster, lines } from "./arguments";

const DUAL = { podSubnet: "10.244.0.0/16,fd00:1::/56", serviceSubnet: "10.96.0.0/12,fd00:2::/112" };
const at = (...addresses) => ({
  nodes: Object.fromEntries(addresses.map((nodeIP, index) => [`n${index}`, { host: `n${index}`, nodeIP }])),
});
const plane = (args) => lines(controlPlaneProblems({ version: "1.37.3", ...at("192.0.2.1"), ...DUAL, ...args }));
const flag = (name, value) => ({ controllerManager: { extraArgs: [{ name, value }] } });

it.each([
  [{}],
  [{ podSubnet: "10.244.0.0/16, fd00:1::/48", nodeSubnet: "192.0.2.0/24 , 2001:db8::/64" }],
  [at("192.0.2.1,2001:db8::1", "192.0.2.2")],
  [{ podSubnet: UNKNOWN }],
  [{ podSubnet: "10.244.0.0/16,fd00:1::/64", ...flag("node-cidr-mask-size-ipv6", "80") }],
  [flag("cluster-cidr", DUAL.podSubnet)],
])("takes %j", (args) => {
  expect(plane(args)).toEqual([]);
});

it.each([
  ["IPv4 first and then IPv6", { podSubnet: "fd00:1::/56,10.244.0.0/16" }],
  ["one value for each family", { nodeSubnet: "192.0.2.0/24,198.51.100.0/24" }],
  ["one value for each family", at("192.0.2.1,2001:db8::1,2001:db8::2")],
  ['has "fd00:1::1/56", which has host bits set', { podSubnet: "10.244.0.0/16,fd00:1::1/56" }],
  ["use a /108 to a /124", { serviceSubnet: "10.96.0.0/12,fd00:2::/64" }],
  ["is no range for a cluster", { podSubnet: "10.244.0.0/16,fe80::/56" }],
  ["use a /48 or a smaller range", { podSubnet: "10.244.0.0/16,fd00:1::/40" }],
  ["has room for 1 of 2", { podSubnet: "10.244.0.0/16,fd00:1::/64", ...at("192.0.2.1", "192.0.2.2") }],
  ["needs an IPv6 range too, since podSubnet has one", { serviceSubnet: undefined }],
  ["overlaps serviceSubnet", { serviceSubnet: "10.96.0.0/12,fd00:1::/112" }],
  ["machines must lie outside that range", at("192.0.2.1,fd00:1::5")],
  ["each node needs its own", at("192.0.2.1,2001:db8::1", "192.0.2.2,2001:DB8:0::1")],
  ["is not an address at which other nodes can reach", at("192.0.2.1,fe80::1")],
  ["use node-cidr-mask-size-ipv4", flag("node-cidr-mask-size", "25")],
  ["which flannel would not follow", flag("cluster-cidr", "10.244.0.0/16")],
])("says %s", (says, args) => {
  expect(plane(args)).toEqual([expect.stringContaining(says)]);
});

it("lets a pool take such a cluster, and keeps its machines out of both ranges", () => {
  const pool = (args) => lines(workerPoolProblems({ cluster: { ...cluster, ...DUAL }, ...args }));
  expect(pool(at("192.0.2.99,2001:db8::1"))).toEqual([]);
  expect(pool(at("192.0.2.99,fd00:2::1"))).toEqual([expect.stringContaining("inside cluster.serviceSubnet")]);
});

it("renders the same with a blank after the comma", () => {
  const settings = (comma) => ({
    podSubnet: DUAL.podSubnet.replace(",", comma),
    serviceSubnet: DUAL.serviceSubnet.replace(",", comma),
    nodeSubnet: `192.0.2.0/24${comma}2001:db8::/64`,
    httpProxy: { url: "http://proxy:3128" },
  });
  const [clean, typed] = [",", ", "].map((comma) => controlPlaneNode(settings(comma)));
  expect(managedFiles(typed)).toEqual(managedFiles(clean));
  expect(JSON.parse(flannelSettings(typed.cluster))).toMatchObject({
    Network: "10.244.0.0/16",
    IPv6Network: "fd00:1::/56",
  });
});
