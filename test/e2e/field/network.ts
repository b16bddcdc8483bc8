// Machines and networks on which a run used to be green while pods could not work.
import { expect, test } from "vitest";
import { deploy, onNode, pod } from "../harness/cluster";
import { eventually } from "../harness/process";
import { type Site, staticPod } from "./site";

const FIVE_MINUTES_AHEAD = '[ "$*" != +%s ] || exec echo $(($(/bin/date +%s) + 300)); exec /bin/date "$@"';

const leftProbes = async ({ stack }: Site) =>
  (await stack.get("pods,networkpolicies", "-A", "-l", "pulumi-kubeadm/probe")).items;

export function unfitNewcomer(site: Site) {
  const withNewcomer = (more = {}) => site.edit({ pool: { nodes: site.lab.nodes("w1", "w2"), ...more } });

  test("is made on etcd's own disk, beside a static pod, and proves its network without a trace", async () => {
    const output = await site.edit().up();
    expect(output).toContain("proving the pod network and cluster DNS on w1");
    expect(output).toContain("w1: pulling images from");
    expect(output).not.toMatch(/not proved|left out of the network proof/);
    expect((await site.stack.get("pod/mine-cp1")).status.phase).toBe("Running");
    expect(await leftProbes(site)).toEqual([]);
  });

  test("refuses a machine for its resolver, its kernel and its disk, with the message first", async () => {
    const { lab } = site;
    await lab.ssh("w2", "cp /etc/resolv.conf /etc/upstream.conf; echo 'nameserver 127.0.0.1' >/etc/resolv.conf");
    await lab.ssh("w2", "mount --mkdir -t tmpfs -o size=100m disk /opt/pulumi-kubeadm");
    const restore = await site.shadow("w2", "unshare", "echo 'Error: Unknown device type.' >&2; exit 2");
    const output = await withNewcomer().fails();
    expect(output).toContain("w2: [Resolver] /etc/resolv.conf names the nameserver 127.0.0.1");
    expect(output).toContain("w2: [Vxlan] the kernel has no vxlan module");
    expect(output).toContain("w2: [Disk] the disk of /opt/pulumi-kubeadm has 100 MiB free");
    expect(output).not.toContain("\\n# ");
    await restore();
    await lab.ssh("w2", "umount /opt/pulumi-kubeadm");
  });

  test("takes the cure for the resolver, and refuses another MTU", async () => {
    const { lab } = site;
    await lab.ssh("w2", "ip link set eth0 mtu 1400");
    const nodes = {
      ...lab.nodes("w1"),
      w2: { host: lab.hosts.w2, kubelet: { config: { resolvConf: "/etc/upstream.conf" } } },
    };
    expect(await withNewcomer({ nodes }).fails()).toMatch(/w2: \[MTU\] .* has the MTU 1400, and that of cp1 has 1500/);
    await lab.ssh("w2", "ip link set eth0 mtu 1500");
  });

  test("refuses a clock that is five minutes ahead", async () => {
    await site.lab.ssh("w2", "mkdir -p /etc/kubernetes/manifests; cat >/etc/kubernetes/manifests/baked.yaml", {
      input: staticPod("baked"),
    });
    const restore = await site.shadow("w2", "date", FIVE_MINUTES_AHEAD);
    expect(await site.edit({ pool: { reconcile: "same MTU" } }).fails()).toMatch(
      /w2: \[Clock\] its clock is \d+ s ahead of/,
    );
    await restore();
  });
}

export function brokenNetworks(site: Site) {
  const firewall = (action, more = "") =>
    site.lab.ssh("w2", `iptables ${action} INPUT -p udp --dport 8472 ${more} -j DROP`);

  test("fails where UDP 8472 is dropped, and names both nodes and the port, unless that is waived", async () => {
    await firewall("-I");
    expect(await site.edit().fails()).toMatch(
      /w2: \[PodNetwork\] a pod there cannot reach one on (w1|cp1)\. .*UDP port 8472 between 10/,
    );
    expect(await leftProbes(site)).toEqual([]);
    await site
      .trying({ pool: { ignorePreflightErrors: [...(site.lab.site.ignorePreflightErrors ?? []), "PodNetwork"] } })
      .up();
    await firewall("-D");
  });

  test("has kept the machine's own static pod through the join that was tried again", async () => {
    expect((await site.stack.get("pod/baked-w2")).status.phase).toBe("Running");
  });

  test("tells in `status --network` of a path that loses full-sized packets", async () => {
    const large = "-m length --length 1300:65535";
    await firewall("-I", large);
    const { status, stdout } = await site.stack.cli("status", "--network");
    expect(stdout).toMatch(/w1: A pod there reaches one on w2 with small packets, but not with full-sized ones/);
    expect(status).toBe(1);
    await firewall("-D", large);
    await site.expectClean("--network");
    expect(await leftProbes(site)).toEqual([]);
  });

  test("tells in `status` of a member's clock and MTU", async () => {
    const restore = await site.shadow("w1", "date", FIVE_MINUTES_AHEAD);
    await site.lab.ssh("w2", "ip link set eth0 mtu 1480");
    const { stdout } = await site.stack.cli("status");
    await site.lab.ssh("w2", "ip link set eth0 mtu 1500");
    await restore();
    expect(stdout).toMatch(/w1: Its clock is \d+ s ahead of the cluster's/);
    expect(stdout).toContain("w2: Its MTU is 1480 and the cluster's 1500");
  });

  test("mends a node whose Node was deleted, and came back with another range", async () => {
    const { lab, stack } = site;
    const range = async () => (await stack.get("node/w1")).spec.podCIDR;
    const before = await range();
    await deploy(stack, pod("client", onNode("w1")));
    await stack.kubectl("delete", "node", "w1");
    await lab.ssh("w1", "systemctl restart kubelet");
    await eventually(60, async () => expect([before, undefined]).not.toContain(await range()));
    await eventually(60, async () =>
      expect((await stack.cli("status")).stdout).toContain("w1: Its pods are not in the Node's range"),
    );
    await site.edit({ pool: { reconcile: "deleted Node" } }).up();
    await eventually(90, () =>
      stack.kubectl("exec", "client", "--", "nslookup", "kubernetes.default.svc.cluster.local"),
    );
    await stack.kubectl("delete", "pod", "client");
    await site.expectClean();
  });
}
