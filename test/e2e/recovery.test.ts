import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, containersOn, deploy, etcdMembers, onNode, pod, readiness, webServer } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const MEMBERS = ["cp1", "cp2", "cp3"];
const BACKUPS = "/var/lib/pulumi-kubeadm/backups";

describe("a cluster on a bad day", () => {
  let lab, stack, controlPlane, file, workload;
  let revision = 0;
  const write = (reconcile = `${++revision}`) =>
    stack.write({
      controlPlane: { ...controlPlane, reconcile },
      pools: { general: { nodes: lab.nodes("w1"), reconcile } },
    });
  const ourPods = async () => (await containersOn(lab, ["w1"]))[0].filter((name) => name.startsWith("main "));
  const restore = async () => expect(await stack.cli("restore", file, "--yes")).toMatchObject({ status: 0 });

  async function expectWhole(machine, members) {
    expect(await etcdMembers(lab, machine)).toEqual(members);
    expect(await readiness(stack)).toEqual(allReady(...members, "w1"));
    expect(atob((await stack.get("-n", "shop", "secret/login")).data.word)).toBe("precious");
    expect(await ourPods()).toEqual(workload);
    // A stale cache in a controller, the kubelet, kube-proxy or CoreDNS would keep this from working.
    const name = `fresh-${revision}`;
    await deploy(stack, ...webServer(name, 1, onNode("w1")));
    const request = ["exec", "client", "--", "curl", "-fsS", "-m5", `http://${name}`];
    expect(await eventually(60, () => stack.kubectl(...request))).toContain(name);
    await stack.kubectl("delete", `deployment/${name}`, "--cascade=foreground");
    expect(await stack.cli("status")).toMatchObject({ status: 0 });
  }

  beforeAll(async () => {
    lab = await startLab("recovery", [...MEMBERS, "w1"]);
    stack = await createStack(lab);
    const etcdBackup = { schedule: "*:*:0/10", keep: 2, afterSnapshot: 'echo "$1" >>/root/uploaded' };
    controlPlane = { nodes: lab.nodes(...MEMBERS), etcdBackup };
    controlPlane.nodes.cp1.providerID = "lab://first";
    await write().up();
    await stack.kubectl("create", "namespace", "shop");
    await stack.kubectl("create", "-n", "shop", "secret", "generic", "login", "--from-literal=word=precious");
    await deploy(stack, pod("client", onNode("w1")));
    workload = await ourPods();
  });
  afterAll(() => lab?.down());

  test("has a clean status, and scheduled backups of which the newest are kept and each was handed on", async () => {
    await eventually(90, async () => expect(Number(await lab.ssh("cp3", "wc -l </root/uploaded"))).toBeGreaterThan(2));
    const { status, stdout } = await stack.cli("status", "--json");
    const { machines, problems } = JSON.parse(stdout);
    expect([status, problems]).toEqual([0, []]);
    expect(machines.flatMap(({ etcd }) => etcd ?? []).sort()).toEqual(["follower", "follower", "leader"]);
    for (const machine of machines) {
      expect(machine).toMatchObject({
        reachable: true,
        ready: true,
        kubeletVersion: lab.versions[0],
        certificateDays: 364,
        drift: [],
      });
    }
    expect(machines.find(({ name }) => name === "cp3").backupAgeSeconds).toBeLessThan(120);

    controlPlane.etcdBackup.schedule = "at dawn";
    expect(await write().fails()).toContain('etcdBackup.schedule is "at dawn"');
    controlPlane.etcdBackup.schedule = "yearly";
    await write().up();
    expect(await lab.ssh("cp3", `ls ${BACKUPS}/*`)).toBe(await lab.ssh("cp3", "tail -n 2 /root/uploaded"));
    expect(await lab.ssh("cp3", `stat -c %a ${BACKUPS}/*`)).toBe("600\n600");
  });

  test("keeps its older backups when the disk is full", async () => {
    await lab.ssh(
      "cp3",
      `cp -a ${BACKUPS} /root/; mount -t tmpfs -o size=$(($(du -sk ${BACKUPS} | cut -f1) + 200))k tmpfs ${BACKUPS}; cp -a /root/backups/* ${BACKUPS}`,
    );
    await expect(lab.ssh("cp3", "systemctl start pulumi-kubeadm-backup")).rejects.toThrow();
    expect(await lab.ssh("cp3", `diff -r /root/backups ${BACKUPS} && umount ${BACKUPS} && echo same`)).toBe("same");
  });

  test("reports a failed backup, a stopped kubelet, an edited file and a dead machine", async () => {
    await lab.ssh("w1", "systemctl stop kubelet");
    await lab.ssh("cp1", "echo '# mine' >>/etc/containerd/config.toml");
    await lab.stop("cp2");
    const { status, stdout } = await stack.cli("status");
    expect(status).toBe(1);
    for (const line of [
      /^main +cp2 +no /m,
      /^cp2: .*unreachable/m,
      /^w1: kubelet is stopped.*reconcile/m,
      /^cp1: \/etc\/containerd\/config.toml differs/m,
      /^cp3: pulumi-kubeadm-backup failed/m,
    ]) {
      expect(stdout).toMatch(line);
    }
    await lab.start("cp2");
    delete controlPlane.etcdBackup;
    await write().up();
    await eventually(120, async () => expect(await stack.cli("status")).toMatchObject({ status: 0 }));
    expect(await lab.ssh("cp3", "systemctl list-timers --all --no-legend 'pulumi-kubeadm-backup*'")).toBe("");
  });

  test("gives the user a backup, and refuses a truncated one, a foreign one and an unconfirmed restore", async () => {
    file = (await stack.cli("backup")).stdout.trim();
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const before = await containersOn(lab, MEMBERS);
    writeFileSync(join(stack.cwd, "short.tar.gz"), readFileSync(file).subarray(0, -100));
    await lab.run(
      [
        "sh",
        "-c",
        `mkdir other && cd other && tar -xf ${file} && echo 0123abcd >cluster && tar -czf ../foreign.tar.gz *`,
      ],
      { cwd: stack.cwd },
    );
    for (const [args, message] of [
      [["short.tar.gz", "--yes"], "cut short"],
      [["foreign.tar.gz", "--yes"], "a backup of another cluster"],
      [[file], "Pass --yes"],
    ]) {
      expect(await stack.cli("restore", ...args)).toMatchObject({
        status: 1,
        output: expect.stringContaining(message),
      });
    }
    expect(await containersOn(lab, MEMBERS)).toEqual(before);
  });

  test("gets a deleted namespace and its Secret back, and keeps the data that was replaced", async () => {
    await stack.kubectl("delete", "namespace", "shop");
    await restore();
    await write().up();
    await expectWhole("cp1", MEMBERS);
    for (const member of MEMBERS) await lab.ssh(member, "test -s /var/lib/pulumi-kubeadm/replaced/*/member/snap/db");
  });

  test("comes back on three reimaged machines, with the worker's pods never restarted", async () => {
    const { caCertificate } = stack.outputs.cluster;
    await Promise.all(MEMBERS.map(lab.reimage));
    await restore();
    await write().up();
    await expectWhole("cp2", MEMBERS);
    expect(await lab.ssh("cp3", "cat /etc/kubernetes/pki/ca.crt")).toBe(caCertificate.trim());
  });

  test("stops an `up` that finds no quorum, and comes back from that", async () => {
    await Promise.all(["cp1", "cp2"].map(lab.stop));
    controlPlane.nodes = lab.nodes("cp3");
    expect(await write().fails()).toContain("npx pulumi-kubeadm restore FILE");
    await restore();
    await write().up();
    await expectWhole("cp3", ["cp3"]);
  });

  test("comes back on a new machine under an old name", async () => {
    await lab.stop("cp3");
    const { hosts } = await lab.boot("new");
    controlPlane.nodes = { cp1: { host: hosts.new, providerID: "lab://second" } };
    expect(await write().fails()).toMatch(/none of the listed machines holds the cluster.*pulumi-kubeadm restore/);
    await restore();
    await write().up();
    await expectWhole("new", ["cp1"]);
    expect(stack.outputs.nodes.cp1.providerID).toBe("lab://second");
  });
});
