// Other people's drop-ins, edits and pods, which the package has to live with.
import { expect, test } from "vitest";
import { deploy, onNode, traces, webServer } from "../harness/cluster";
import type { Site } from "./site";

const GPU_RUNTIME = `version = 3
[plugins."io.containerd.cri.v1.runtime".containerd.runtimes.gpu]
runtime_type = "io.containerd.runc.v2"
`;

export function neighbours(site: Site) {
  const runtimes = async () => JSON.parse(await site.lab.ssh("w1", "crictl info")).config.containerd.runtimes;

  test("keeps a GPU toolkit's runtime and a hand edit of flannel through a label edit, which restarts nothing", async () => {
    const { lab, stack } = site;
    const flannel = ["-n", "kube-system", "daemonset/pulumi-kubeadm-flannel"];
    await stack.kubectl(
      "patch",
      ...flannel,
      "-p",
      '{"spec":{"updateStrategy":{"rollingUpdate":{"maxUnavailable":2}}}}',
    );
    await lab.ssh("w1", "mkdir -p /etc/containerd/conf.d; cat >/etc/containerd/conf.d/99-gpu.toml", {
      input: GPU_RUNTIME,
    });
    // The toolkit saves the main file again, in its own layout.
    await lab.ssh("w1", "sed -i 's/^/  /' /etc/containerd/config.toml; systemctl restart containerd");
    const labels = { edited: "yes" };
    expect(await site.edit({ controlPlane: { labels }, pool: { labels } }).up()).not.toContain("restarting containerd");
    expect(Object.keys(await runtimes()).sort()).toEqual(["gpu", "runc"]);
    expect((await stack.get(...flannel)).spec.updateStrategy.rollingUpdate.maxUnavailable).toBe(2);
    await site.expectClean();
  });

  test("refuses to move containerd's or the kubelet's data under running pods", async () => {
    const { containerdConfig, kubelet } = site.lab.site;
    const pool = {
      containerdConfig: { ...containerdConfig, root: "/srv/containerd" },
      kubelet: { ...kubelet, extraArgs: [{ name: "root-dir", value: "/srv/kubelet" }] },
    };
    const output = await site.trying({ pool }).fails();
    expect(output).toMatch(/w1: \[DataFolder\] containerd runs with .*cannot change to root = \/srv\/containerd/);
    expect(output).toContain(
      "w1: [DataFolder] the kubelet's root-dir is /var/lib/kubelet, and cannot change to /srv/kubelet",
    );
  });

  test("drains past pods that tolerate every taint, and restarts containerd with the toolkit's runtime", async () => {
    const { lab, stack } = site;
    await deploy(stack, ...webServer("operator", 1, { ...onNode("w1"), tolerations: [{ operator: "Exists" }] }));
    const pods = async () => (await stack.get("pods", "-l", "app=operator")).items.map(({ metadata }) => metadata.name);
    const [before] = await pods();
    const pool = {
      maintenance: { revision: "1", script: "true" },
      drain: { timeoutSeconds: 90 },
      containerdConfig: { ...lab.site.containerdConfig, debug: { level: "warn" } },
    };
    expect(await site.edit({ pool }).up()).toContain("w1: restarting containerd");
    expect(await pods()).not.toContain(before);
    expect(await runtimes()).toMatchObject({ gpu: {}, runc: { options: { SystemdCgroup: true } } });
  });

  test("is destroyed, and leaves etcd's disk its lost+found and the toolkit its drop-in", async () => {
    const { lab, stack } = site;
    await stack.destroy();
    expect(await lab.ssh("cp1", "ls -A /var/lib/etcd")).toBe("lost+found");
    expect(await lab.ssh("w1", "ls /etc/containerd/conf.d")).toBe("99-gpu.toml");
    expect(await traces(lab, "w2")).toBe("");
  });
}
