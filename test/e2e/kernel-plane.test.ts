// A control plane with a kernel of its own, on a machine that is really slow.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, deploy, expectWebFrom, readiness, traces, webServer } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { createStack } from "./harness/stack";

describe("an emulated Debian 13 machine, with longer limits and no other special argument", {
  timeout: 90 * 60_000,
}, () => {
  let lab, stack;

  beforeAll(async () => {
    lab = await startLab("kernelplane", ["vm:emulated"], [], { emulatedCpus: 2 });
    stack = await createStack(lab);
  });
  afterAll(() => lab?.down());

  test("becomes a cluster whose pods reach a Service by name", async () => {
    const program = ({ kubeadm, lab: { site, versions } }, nodes) => {
      const { ssh, trustedCAs } = site;
      const args = { ssh, trustedCAs, nodes, version: versions[0], taints: [], timeoutFactor: 5 };
      return { plane: new kubeadm.ControlPlane("main", args) };
    };
    await stack.write(lab.nodes("vm"), program).up();
    expect(await readiness(stack)).toEqual(allReady("vm"));
    await deploy(stack, ...webServer("web"));
    await expectWebFrom(stack, "vm");
  });

  test("is wiped by `destroy`", async () => {
    await stack.destroy();
    expect(await traces(lab, "vm")).toBe("");
  });
});
