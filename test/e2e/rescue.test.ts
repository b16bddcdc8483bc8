// The small version of `adopt` and `recovery`.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { byHand, KUBECTL } from "./by-hand/cluster";
import { allReady, containersOn, readiness } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

describe("one node that was set up by hand", () => {
  let lab, stack;
  const write = (more) =>
    stack.write({
      controlPlane: {
        adopt: true,
        nodes: lab.nodes("solo"),
        clusterName: "kubernetes",
        controlPlaneEndpoint: lab.hosts.solo,
        encryptSecrets: false,
        podNetwork: "none",
        ...more,
      },
    });

  beforeAll(async () => {
    lab = await startLab("rescue", ["solo"]);
    const hand = byHand(lab, (machine, input) => lab.ssh(machine, "bash", { input }));
    await hand.prepare("solo");
    await hand.init("solo");
    await lab.ssh("solo", `${KUBECTL} wait -A --all --for=condition=Available deployments --timeout=240s`);
    await eventually(120, () => lab.ssh("solo", `${KUBECTL} wait -A --all --for=condition=Ready pods`));
    stack = await createStack(lab);
  });
  afterAll(() => lab?.down());

  test("is refused where the program differs, and then adopted with no container restarted", async () => {
    const running = await containersOn(lab, ["solo"]);
    expect(await write({ kubeProxyConfig: {} }).fails()).toContain("set kubeProxyConfig.conntrack.maxPerCore to 0");
    await write().up();
    expect(await containersOn(lab, ["solo"])).toEqual(running);
    expect(await stack.cli("status")).toMatchObject({ status: 0 });
  });

  test("shows its drift, and comes back from a backup on a reimaged machine", async () => {
    await stack.kubectl("create", "secret", "generic", "login", "--from-literal=word=precious");
    const file = (await stack.cli("backup")).stdout.trim();
    await lab.ssh("solo", "echo '# mine' >>/etc/crictl.yaml");
    expect(await stack.cli("status")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("crictl.yaml differs"),
    });

    await lab.reimage("solo");
    expect(await stack.cli("restore", file, "--yes")).toMatchObject({ status: 0 });
    await write({ reconcile: "restored" }).up();
    expect(atob((await stack.get("secret/login")).data.word)).toBe("precious");
    await eventually(120, async () => expect(await readiness(stack)).toEqual(allReady("solo")));
  });
});
