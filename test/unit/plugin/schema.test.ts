import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { construct } from "../../../lib/plugin/components";
import { mockEngine, nodes } from "../components/stack";

const { resources, types } = JSON.parse(readFileSync("dist/schema.json", "utf8"));
const token = (name) => `pulumi-kubeadm:index:${name}`;
const [controlPlane, pool] = [resources[token("ControlPlane")], resources[token("WorkerPool")]];

it("describes every argument, output and field, and gives an optional argument's default", () => {
  const groups = [
    ...Object.values(resources).flatMap((one) => [one.inputProperties, one.properties]),
    ...Object.values(types).map((one) => one.properties),
  ];
  const fields = groups.flatMap(Object.entries);
  expect(fields.length).toBeGreaterThan(200);
  expect(fields.filter(([, { description }]) => !description).map(([name]) => name)).toEqual([]);
  expect(controlPlane.inputProperties.podNetwork.description).toMatch(/One of: .*"none".*\n\nDefault: "flannel"/s);
});

it("lets no Output into the arguments that decide which resources exist", () => {
  const plain = (properties) => Object.keys(properties).filter((name) => properties[name].plain);
  expect(plain(pool.inputProperties).sort()).toEqual(["deletionProtection", "maxUnavailable", "nodes", "wipe"]);
  expect(plain(types[token("Node")].properties)).toEqual(["offline"]);
});

it("gives a control plane's cluster the type that a pool takes, and keeps the kubeconfig secret", () => {
  expect(controlPlane.properties.cluster.$ref).toBe(`#/types/${token("Cluster")}`);
  expect(pool.inputProperties.cluster.$ref).toBe(controlPlane.properties.cluster.$ref);
  expect(controlPlane.properties.kubeconfig.secret).toBe(true);
});

it("has the outputs that the plugin returns", async () => {
  await mockEngine(true);
  const made = async (kind, inputs) => {
    const { state } = await construct(kind, token(kind), inputs, {});
    expect(Object.keys(state).sort(), kind).toEqual(Object.keys(resources[token(kind)].properties).sort());
    return state;
  };
  const { cluster } = await made("ControlPlane", { version: "1.37.3", nodes: nodes("cp1") });
  await made("WorkerPool", { cluster, nodes: nodes("w1") });
  await made("PrivateRegistry", { host: "registry.example.com" });
  await made("NginxIngress", {});
});
