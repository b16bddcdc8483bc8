import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ownFlannel } from "./by-hand/cluster";
import { allReady, deploy, etcdctl, onNode, pod, readiness, traces, webServer } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const NODES = ["cp1", "w1"];
const INNER = { cp1: "172.30.0.1", w1: "172.30.0.2" };
const IPV6 = { bastion: "fd00:77::1", w1: "fd00:77::2" };
const GATEWAY = "10.77.0.1";
const PASSWORDS = { login: "it's a $ecret", key: "key passphrase", proxy: "proxy-password" };
const UNINITIALIZED = "node.cloudprovider.kubernetes.io/uninitialized";

function program({ cluster, k8s }, { spec, network }) {
  const made = cluster(spec);
  const { v1 } = k8s.core;
  const kinds = {
    ...k8s.rbac.v1,
    DaemonSet: k8s.apps.v1.DaemonSet,
    ConfigMap: v1.ConfigMap,
    ServiceAccount: v1.ServiceAccount,
  };
  for (const object of network) new kinds[object.kind](object.kind, object, { provider: made.plane.provider });
  return made;
}

describe("machines with two networks, behind a bastion and an HTTP proxy", () => {
  let lab, stack, spec, proxy;
  const hostKey = (machine) => lab.ssh(machine, "cat /etc/ssh/ssh_host_ed25519_key.pub");
  const write = (given = spec) => stack.write({ spec: given, network: ownFlannel("127.0.0.1", 7443) }, program);

  beforeAll(async () => {
    lab = await startLab("site", [...NODES, "bastion"], ["provider"]);
    stack = await createStack(lab);
    const [id, locked, agent, settings] = ["id", "locked", "agent", "tinyproxy.conf"].map((name) =>
      join(lab.folder, name),
    );
    await lab.run([
      "ip",
      ..."link add eth1 netns kubeadm-lab-site-cp1 type veth peer name eth1 netns kubeadm-lab-site-w1".split(" "),
    ]);
    for (const node of NODES) {
      // On the first network, a node takes SSH and the API from the bastion alone, and may dial only the proxy.
      await lab.ssh(
        node,
        `ip address add ${INNER[node]}/24 dev eth1; ip link set eth1 up
         iptables -A INPUT -i eth0 -m conntrack --ctstate NEW ! -s ${lab.hosts.bastion} -j REJECT
         iptables -A OUTPUT -o eth0 -p tcp --dport 8888 -j ACCEPT
         iptables -A OUTPUT -o eth0 -m conntrack --ctstate NEW -j REJECT`,
      );
    }
    for (const [name, address] of Object.entries(IPV6))
      await lab.ssh(name, `ip address add ${address}/64 dev eth0 nodad`);
    await lab.ssh("cp1", "echo 'Port 2222' >/etc/ssh/sshd_config.d/port.conf; systemctl restart ssh");
    await lab.ssh("w1", "chpasswd; rm /etc/ssh/authorized/keys", { input: `ops:${PASSWORDS.login}\n` });
    writeFileSync(locked, readFileSync(id), { mode: 0o600 });
    await lab.run(["ssh-keygen", "-q", "-p", "-N", PASSWORDS.key, "-f", locked]);
    writeFileSync(settings, `Port 8888\nListen ${GATEWAY}\nBasicAuth site ${PASSWORDS.proxy}\nLogLevel Connect\n`);
    proxy = lab.spawn(["stdbuf", "-oL", "tinyproxy", "-d", "-c", settings]);
    lab.spawn(["ssh-agent", "-D", "-a", agent]);
    await eventually(10, () => lab.run(["env", `SSH_AUTH_SOCK=${agent}`, "ssh-add", id]));
    const unchecked = ["-F", "/dev/null", "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null"];
    lab.spawn(["ssh", ...unchecked, "-N", "-D", "127.0.0.1:1080", "-i", id, `ops@${lab.hosts.bastion}`]);

    const bastion = { host: lab.hosts.bastion, user: "ops", agentSocketPath: agent, hostKey: await hostKey("bastion") };
    const keyLogin = {
      user: "ops",
      port: 2222,
      privateKey: readFileSync(locked, "utf8"),
      privateKeyPassword: PASSWORDS.key,
      proxy: bastion,
    };
    const site = {
      nodeSubnet: "172.30.0.0/24",
      httpProxy: { url: `http://site:${PASSWORDS.proxy}@${GATEWAY}:8888` },
      componentVersions: { runc: "1.3.4" },
      preKubeadmCommands: ["curl -fsS -o /root/fetched https://registry.k8s.io/v2/"],
    };
    spec = {
      controlPlane: {
        ...site,
        ssh: keyLogin,
        nodes: { cp1: { host: lab.hosts.cp1, ssh: { hostKey: await hostKey("cp1") } } },
        podNetwork: "none",
        kubeProxyMode: "nftables",
        externalCloudProvider: true,
        externalEndpoint: "api.example.com",
        kubeconfigProxyUrl: "socks5://127.0.0.1:1080",
      },
      pools: {
        general: {
          ...site,
          ssh: { user: "ops", password: PASSWORDS.login, proxy: bastion },
          controlPlaneSsh: keyLogin,
          nodes: { w1: { host: IPV6.w1 } },
        },
      },
    };
    await lab.ssh("bastion", `echo ${lab.hosts.cp1} api.example.com >>/etc/hosts`);
  });
  afterAll(() => lab?.down());

  test("cannot be reached directly, reach no mirror, and stop the run on a wrong host key", async () => {
    await expect(lab.run(["bash", "-c", `</dev/tcp/${lab.hosts.w1}/22`])).rejects.toThrow("refused");
    await expect(lab.ssh("w1", "curl -sSk https://dl.k8s.io/")).rejects.toThrow("connect");
    const { controlPlane } = structuredClone(spec);
    controlPlane.nodes.cp1.ssh = { hostKey: await hostKey("w1") };
    expect(await stack.write({ controlPlane }).fails()).toContain("it has another host key than the pinned one");
    expect(await traces(lab, "cp1")).toBe("");
  });

  test("make a cluster whose pod network comes through `provider` in the same `up`, though one is still booting", async () => {
    await lab.ssh("w1", "systemctl stop ssh; systemd-run --on-active=25 systemctl start ssh");
    await write().up();
    await eventually(120, async () => expect(await readiness(stack)).toEqual(allReady(...NODES)));
    expect(stack.outputs.kubeconfig).toContain("server: https://api.example.com:6443");
    expect(await lab.ssh("w1", "cat /root/fetched; readlink /usr/local/bin/runc")).toMatch(/^\{\}.*runc-1\.3\.4/s);
  });

  test("leave their Nodes to a cloud controller, for which nothing waited", async () => {
    const { items } = await stack.get("nodes");
    for (const { spec } of items) expect(spec.taints).toContainEqual(expect.objectContaining({ key: UNINITIALIZED }));
    await stack.kubectl("taint", "nodes", "--all", `${UNINITIALIZED}-`);
  });

  test("have the kubelet, etcd, the API and pod traffic on the second network", async () => {
    expect([stack.outputs.nodes.cp1.nodeIP, stack.outputs.pools.general.nodes.w1.nodeIP]).toEqual([
      INNER.cp1,
      INNER.w1,
    ]);
    expect(await etcdctl(lab, "cp1", "member list")).toContain(`https://${INNER.cp1}:2380`);
    expect((await stack.get("endpointslice", "kubernetes")).endpoints[0].addresses).toEqual([INNER.cp1]);
    await deploy(
      stack,
      ...webServer("web", 1, { ...onNode("cp1"), tolerations: [{ operator: "Exists" }] }),
      pod("client", onNode("w1")),
    );
    expect(
      await eventually(90, () => stack.kubectl("exec", "client", "--", "curl", "-fsS", "-m5", "http://web")),
    ).toMatch(/^web-/);
  });

  test("have their Services in nftables, and lose kube-proxy when told to", async () => {
    expect(await lab.ssh("w1", "nft list table ip kube-proxy")).toContain("default/web");
    spec.controlPlane.kubeProxyMode = "none";
    await write().up();
    expect(await stack.kubectl("get", "daemonsets", "-A", "-o", "name")).toBe("daemonset.apps/kube-flannel");
  });

  test("sent only downloads and pulls through the proxy, and showed no password", async () => {
    const asked = new Set([...proxy.seen.output.matchAll(/Request .*: \w+ (\S+)/g)].map(([, target]) => target));
    expect([...asked].sort()).toEqual(
      ["dl.k8s.io", "ghcr.io", "github.com", "registry-1.docker.io", "registry.k8s.io"].map((host) => `${host}:443`),
    );
    const text = stack.printed() + readFileSync(stack.stateFile, "utf8");
    expect(Object.values(PASSWORDS).filter((secret) => text.includes(secret))).toEqual([]);
  });

  test("answer the companion command, and are wiped by `destroy`, through the bastion", async () => {
    expect(await stack.cli("status")).toMatchObject({ status: 0 });
    expect(await stack.cli("backup")).toMatchObject({ status: 0 });
    await stack.destroy();
    for (const node of NODES) expect(await traces(lab, node), node).toBe("");
    expect(await lab.ssh("w1", "nft list tables")).not.toContain("kube-proxy");
  });
});
