import * as pulumi from "@pulumi/pulumi";
import { waitForRPCs } from "@pulumi/pulumi/runtime/settings";
import { expect, it } from "vitest";
import { construct } from "../../../lib/plugin/components";
import { knownValue } from "../../../lib/pulumi/checked-arguments";
import { UNKNOWN_TO_PULUMI } from "../../../lib/pulumi/internals/sdk";
import { mockEngine, nodes } from "../components/stack";

const make = (kind, name, inputs, options = {}) => construct(name, `pulumi-kubeadm:index:${kind}`, inputs, options);
let clusters = 0;

/** The plugin remembers every control plane of its run, so each of these has its own name. */
async function controlPlane({ preview = false } = {}) {
  const children = await mockEngine(preview);
  const name = `cp${++clusters}`;
  const { state } = await make("ControlPlane", name, { version: "1.37.3", nodes: nodes("cp1") });
  return { children, name, outputs: state.cluster, asData: await knownValue(state.cluster) };
}

async function poolOf(cluster) {
  await make("WorkerPool", "pool", { cluster, nodes: nodes("w1") });
  await waitForRPCs();
}

it("ties a pool to the control plane whose cluster it is given as data, also without the empty fields", async () => {
  const { children, asData } = await controlPlane();
  const { keys, ...cluster } = asData;
  expect(keys).toBe("");
  await poolOf(cluster);
  expect(children).toHaveProperty(["pool/notice"]);
});

it("takes a cluster that the program has edited as it is, like one from another stack", async () => {
  const { children, asData } = await controlPlane();
  await poolOf({ ...asData, members: { cp1: { ...asData.members.cp1, host: "198.51.100.1" } } });
  expect(children).not.toHaveProperty(["pool/notice"]);
  expect(JSON.stringify(children["pool/admit"].inputs.connection)).toContain("198.51.100.1");
});

it.each([
  ["the control plane", true, (outputs) => outputs.id],
  ["something else", false, () => pulumi.output(UNKNOWN_TO_PULUMI)],
])("judges a cluster that a preview does not know by whether it comes from %s", async (_, isTied, source) => {
  const { children, outputs } = await controlPlane({ preview: true });
  await poolOf(source(outputs).apply(() => ({})));
  expect("pool/notice" in children).toBe(isTied);
});

it("refuses an ingress whose cluster is not of this program, or that has a provider too", async () => {
  const { asData } = await controlPlane();
  await expect(make("NginxIngress", "web", { cluster: { ...asData, id: "other" } })).rejects.toThrow(
    'NginxIngress "web": cluster is not that of a ControlPlane in this program',
  );
  await expect(make("NginxIngress", "web", { cluster: asData }, { providers: { kubernetes: {} } })).rejects.toThrow(
    "both `cluster` and a Kubernetes provider",
  );
});

it("names the components when it is asked for another", async () => {
  await expect(make("AwsMachines", "x", {})).rejects.toThrow(/There is no .*AwsMachines.*WorkerPool/);
});
