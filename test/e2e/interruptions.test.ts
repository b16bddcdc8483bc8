import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, containersOn, etcdMembers, readiness, traces } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { createStack } from "./harness/stack";

const MACHINES = ["cp1", "cp2", "cp3", "w1", "w2"];

function wrapped({ pulumi, kubeadm, lab }, { controlPlane, pools }) {
  const parent = new pulumi.ComponentResource("team:index:Cluster", "team");
  const plane = new kubeadm.ControlPlane("main", { ...lab.site, ...lab.controlPlane, ...controlPlane }, { parent });
  if (pools.general)
    new kubeadm.WorkerPool("general", { ...lab.site, cluster: plane.cluster, ...pools.general }, { parent });
  return { plane };
}

describe("runs that are cut off", () => {
  let lab, stack, spec, identity;
  const cluster = (members, workers) => ({
    controlPlane: { nodes: lab.nodes(...members) },
    pools: { general: { nodes: lab.nodes(...workers) } },
  });
  const ca = () => lab.ssh("cp2", "cat /etc/kubernetes/pki/ca.crt");
  // A script outlives the `pulumi` that started it. This ends those too, with all that they started.
  const cutOffScripts = () =>
    Promise.all(MACHINES.map((machine) => lab.ssh(machine, "systemctl kill -s KILL ssh; systemctl restart ssh")));
  const killAt = async (moment) => {
    await stack.killAt(moment);
    await cutOffScripts();
  };
  const exists = (machine, path) => async () => (await lab.ssh(machine, `ls ${path} 2>/dev/null || true`)) !== "";

  beforeAll(async () => {
    lab = await startLab("interruptions", MACHINES);
    stack = await createStack(lab);
  });
  afterAll(() => lab?.down());

  test("leave a first node whose making is finished by the next `up`", async () => {
    stack.write(cluster(["cp1"], ["w1"]));
    await killAt(/creating .*roster|roster creating/);
    await killAt(/downloading and verifying/);
    await killAt(/pulling images/);
    await killAt(exists("cp1", "/etc/kubernetes/manifests/etcd.yaml"));
    await killAt(/checking ControlPlane/);
    await killAt(/cp1\/converge creating/);
    await killAt(/applying kube-proxy/);
    await killAt(/checking WorkerPool/);
    await killAt(exists("w1", "/etc/kubernetes/bootstrap-kubelet.conf /etc/kubernetes/kubelet.conf"));
    await stack.killAt(/settling WorkerPool/);
    await stack.up();
    expect(await readiness(stack)).toEqual(allReady("cp1", "w1"));
    identity = stack.outputs.cluster;
  });

  test("do not take the first node down when the second fails after etcd has given it a vote", async () => {
    // The arguments refuse this setting, so it is put there by hand.
    const dropIn = "/etc/pulumi-kubeadm/kubelet.conf.d/99-by-hand.conf";
    const input = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nregisterNode: false\n";
    await lab.ssh("cp2", `mkdir -p $(dirname ${dropIn}); cat >${dropIn}`, { input });
    const printed = await stack.write(cluster(["cp1", "cp2"], ["w1"])).fails();
    await lab.ssh("cp2", `rm -f ${dropIn}`);
    expect(printed).toContain("cp2: the control-plane join failed. The attempt was undone");
    expect(await etcdMembers(lab, "cp1")).toEqual(["cp1"]);
    await stack.kubectl("create", "configmap", "still-writable");
  });

  test("leave joins that the next `up` finishes, also after a machine lost power in the middle of its own", async () => {
    spec = cluster(["cp1", "cp2", "cp3"], ["w1", "w2"]);
    stack.write(spec);
    await killAt(async () => (await etcdMembers(lab, "cp1")).length === 2);
    await stack.killAt(exists("cp3", "/var/lib/etcd/member"));
    await lab.stop("cp3");
    await lab.start("cp3");
    await stack.up();
    expect(await readiness(stack)).toEqual(allReady(...MACHINES));
    expect(await etcdMembers(lab, "cp1")).toEqual(["cp1", "cp2", "cp3"]);
    expect(await ca()).toBe(identity.caCertificate.trim());
  });

  test("leave removals that the next `up` finishes", async () => {
    spec = cluster(["cp2", "cp3"], ["w1"]);
    stack.write(spec);
    await killAt(/draining cp1/);
    await killAt(/removing the etcd member/);
    await killAt(/removing cp1 from the cluster/);
    await killAt(async () => (await lab.ssh("cp1", "systemctl is-active kubelet || true")) !== "active");
    await killAt(/draining w2|w2 .* was wiped|general\/release-departed updating/);
    await stack.up();
    expect(await readiness(stack)).toEqual(allReady("cp2", "cp3", "w1"));
    expect(await etcdMembers(lab, "cp2")).toEqual(["cp2", "cp3"]);
    for (const machine of ["cp1", "w2"]) expect(await traces(lab, machine), machine).toBe("");
  });

  describe("and mistakes with stacks", () => {
    const unchangedBy = async (action) => {
      const look = async () => [await containersOn(lab, ["cp2", "cp3", "w1"]), await readiness(stack), await ca()];
      const before = await look();
      await action();
      expect(await look()).toEqual(before);
    };

    test("change nothing when a second stack lists the machines, is refused and is destroyed", () =>
      unchangedBy(async () => {
        const second = await createStack(lab, "second");
        expect(await second.write(spec).fails()).toMatch(/\[Owner\] \S+ belongs to "lab\/test\/main"/);
        await second.destroy();
      }));

    test("change nothing when the components get a new parent without an alias", () =>
      unchangedBy(async () => {
        expect(await stack.write(spec, wrapped).up()).toMatch(/roster deleted/);
      }));

    test("still drain and wipe such a pool when it is removed", async () => {
      await stack.write({ ...spec, pools: {} }, wrapped).up();
      expect(await readiness(stack)).toEqual(allReady("cp2", "cp3"));
      expect(await traces(lab, "w1")).toBe("");
      await stack.write(spec, wrapped).up();
    });

    test("change nothing when the state is lost", () =>
      unchangedBy(async () => {
        const { kubeconfig } = stack.outputs;
        await stack.pulumi("stack", "rm", "--force", "--yes");
        await stack.pulumi("stack", "init", "test");
        await stack.write(spec).up();
        expect(stack.outputs).toMatchObject({ kubeconfig, cluster: { id: identity.id } });
      }));
  });
});
