import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, deploy, pod, readiness, traces } from "./harness/cluster";
import { gitUrl, install, tarball } from "./harness/install";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

describe("one machine, with the package installed outside the checkout", () => {
  let lab;

  beforeAll(async () => {
    lab = await startLab("single", ["solo"]);
  });
  afterAll(() => lab?.down());

  test("runs a pod, from a tarball and an ES module, again after a reboot, and no longer after a wipe", async () => {
    const installedIn = await install(lab, await tarball(lab));
    expect(existsSync(join(installedIn, "node_modules/@pulumi/aws"))).toBe(false);
    const stack = await createStack(lab, "tarball", { installedIn });
    const args = { ...lab.site, ...lab.controlPlane, taints: [], nodes: lab.nodes("solo") };
    writeFileSync(join(stack.cwd, "package.json"), JSON.stringify({ type: "module", main: "index.js" }));
    writeFileSync(
      join(stack.cwd, "index.js"),
      `import { ControlPlane } from "pulumi-kubeadm";
       export const { kubeconfig } = new ControlPlane("home", ${JSON.stringify(args)});`,
    );
    await stack.up();
    expect(await readiness(stack)).toEqual(allReady("solo"));
    await deploy(stack, pod("proof"));
    expect(await stack.kubectl("logs", "proof")).toBe("started");

    await lab.stop("solo");
    await lab.start("solo");
    expect(await lab.ssh("solo", "sysctl -n net.ipv4.ip_forward")).toBe("1");
    const lookUp = ["exec", "proof", "--", "nslookup", "kubernetes.default.svc.cluster.local"];
    expect(await eventually(240, () => stack.kubectl(...lookUp))).toContain("10.96.0.1");
    expect(await lab.ssh("solo", "journalctl -b -o cat; systemctl show kubelet -p ExecStartPre")).toMatch(
      /swapoff -a.*code=exited/,
    );

    // Containers run on without containerd, and the wipe must end those that containerd cannot.
    await lab.ssh("solo", "systemctl stop containerd && echo broken >>/etc/containerd/config.toml");
    await stack.destroy();
    expect(await traces(lab, "solo")).toBe("");
  });

  test("runs a pod, from a git URL and CommonJS, at a controlPlaneEndpoint", async () => {
    const stack = await createStack(lab, "git", { installedIn: await install(lab, await gitUrl(lab)) });
    const controlPlane = { taints: [], controlPlaneEndpoint: lab.hosts.solo, nodes: lab.nodes("solo") };
    await stack.write({ controlPlane }).up();
    expect(stack.outputs.cluster).toMatchObject({ apiHost: lab.hosts.solo, apiPort: 6443 });
    expect(await lab.ssh("solo", "pgrep -c haproxy || true")).toBe("0");
    await deploy(stack, pod("proof"));
    expect(await stack.kubectl("logs", "proof")).toBe("started");
  });
});
