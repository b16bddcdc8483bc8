// The small version of `adopt` and `recovery`.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { byHand, KUBECTL } from "./by-hand/cluster";
import { allReady, containersOn, readiness } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { CLI, eventually } from "./harness/process";
import { createStack } from "./harness/stack";

describe("one node that was set up by hand", () => {
  let lab, stack, file;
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
    file = (await stack.cli("backup")).stdout.trim();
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

  test("says that its API is down, when asked from another folder", async () => {
    await lab.ssh("solo", "rm /etc/kubernetes/manifests/kube-apiserver.yaml; pkill -KILL kube-apiserver");
    const { status, stdout } = await lab.spawn(["node", CLI, "status", "--cwd", stack.cwd, "--stack", "test"]).done;
    expect(status).toBe(1);
    expect(stdout).toContain("solo: It gets no answer from the API");
    expect(stdout).toContain("solo: kube-apiserver is not healthy");
  });

  test("is restored only after a yes at the terminal, and by a second restore when the first was cut off", async () => {
    const atTerminal = (input) =>
      lab.spawn(["script", "-qefc", `node '${CLI}' restore '${file}'`, "/dev/null"], { cwd: stack.cwd, input });
    expect(await atTerminal("n\n").done).toMatchObject({
      status: 1,
      output: expect.stringMatching(/Restore\? \[y\/N\].*Nothing was changed/s),
    });

    const { child, seen, done } = atTerminal("y\n");
    await eventually(120, () => expect(seen.output).toContain("starting the control plane from the backup"));
    child.kill("SIGKILL");
    expect((await done).output).not.toContain("Restored on");
    await lab.stop("solo");
    await lab.start("solo");

    expect(await stack.cli("restore", file, "--yes")).toMatchObject({ status: 0 });
    await write({ reconcile: "restored again" }).up();
    expect(atob((await stack.get("secret/login")).data.word)).toBe("precious");
  });
});
