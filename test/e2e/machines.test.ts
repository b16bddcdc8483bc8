import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, deploy, onNode, pod, readiness } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { createStack } from "./harness/stack";

// A local command stands for a cloud's instance: it prints an address and a new ID, and a new machine replaces it.
// Its delete notes the provider IDs that the cluster has at that moment.
function program({ pulumi, command, lab, cluster }, { machine }) {
  const nodes = {};
  if (machine) {
    const instance = new command.local.Command("instance", {
      create: `echo ${lab.hosts[machine]} i-$(od -An -N8 -tx1 /dev/urandom | tr -d ' ')`,
      delete: "kubectl --kubeconfig kubeconfig get nodes -o 'jsonpath={.items[*].spec.providerID}' >at-delete",
      triggers: [machine],
    });
    const [host, id] = [0, 1].map((i) => instance.stdout.apply((printed) => printed.trim().split(" ")[i]));
    nodes.w1 = { host, nodeIP: host, id, providerID: pulumi.interpolate`aws:///lab-1a/${id}` };
  }
  const made = cluster({ controlPlane: { nodes: { cp1: { host: lab.hosts.cp1 } } }, pools: { general: { nodes } } });
  return { ...made, outputs: { providerID: nodes.w1?.providerID ?? "" } };
}

describe("a worker whose host, id and providerID are another resource's Outputs", () => {
  let lab: Awaited<ReturnType<typeof startLab>>;
  let stack: Awaited<ReturnType<typeof createStack>>;
  const atDelete = () => readFileSync(join(stack.cwd, "at-delete"), "utf8").trim();

  async function expectNodeOn(machine) {
    const node = await stack.get("node", "w1");
    expect(await readiness(stack)).toEqual(allReady("cp1", "w1"));
    expect(node.spec.providerID).toMatch(/^aws:\/\/\/lab-1a\/i-[0-9a-f]{16}$/);
    expect(node.spec.providerID).toBe(stack.outputs.providerID);
    expect(node.status.addresses).toContainEqual({ type: "InternalIP", address: lab.hosts[machine] });
    expect(stack.outputs.pools.general.nodes.w1).toMatchObject({
      uid: node.metadata.uid,
      providerID: node.spec.providerID,
    });
    return node;
  }

  beforeAll(async () => {
    lab = await startLab("machines", ["cp1", "vm1", "vm2"]);
    stack = await createStack(lab);
  });
  afterAll(() => lab?.down());

  test("shows its steps in the first preview, while those are unknown, and then joins", async () => {
    const plan = await stack.write({ machine: "vm1" }, program).plan();
    expect(plan).toContain("create instance");
    expect(plan).toContainEqual(expect.stringMatching(/^create .*\bw1\b/));
    await stack.up();
    await expectNodeOn("vm1");
    expect(await stack.plan()).toEqual([]);
  });

  test("is replaced with that resource, before the old one is deleted", async () => {
    const old = await stack.get("node", "w1");
    const plan = await stack.write({ machine: "vm2" }, program).plan();
    expect(plan.filter((step) => step.startsWith("replace "))).toEqual(["replace instance"]);
    await stack.up();

    const node = await expectNodeOn("vm2");
    expect(node.metadata.uid).not.toBe(old.metadata.uid);
    expect(node.spec.providerID).not.toBe(old.spec.providerID);
    expect(atDelete()).toBe(node.spec.providerID);
    await deploy(stack, pod("proof", onNode("w1")));
    await stack.kubectl("delete", "pod", "proof");
  });

  test("leaves the cluster before that resource is deleted", async () => {
    await stack.write({}, program).up();
    expect(atDelete()).toBe("");
    expect(await readiness(stack)).toEqual(allReady("cp1"));
  });
});
