import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, readiness, sshLogins, traces } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { createStack } from "./harness/stack";

const DOCKERS_CONFIG = 'disabled_plugins = ["cri"]';

describe("machines and arguments that are not fit for a cluster", () => {
  let lab, stack;
  const refusal = (controlPlane) => stack.write({ controlPlane: { nodes: lab.nodes("a"), ...controlPlane } }).fails();
  const hasBegun = (machine) => lab.ssh(machine, "ls /etc/kubernetes 2>/dev/null || true");

  beforeAll(async () => {
    lab = await startLab("checks", ["a", "b"]);
    stack = await createStack(lab);
  });
  afterAll(() => lab?.down());

  test("fail the preview with every problem and its path, before any connection", async () => {
    const nodes = { "NUC-1": { host: lab.hosts.a, labels: { "a b": "c" } }, b: { host: lab.hosts.a } };
    const controlPlane = { version: "1.33.1", podSubnet: "10.0.0.0/8", certSans: [], nodes };
    const printed = await stack.write({ controlPlane }).fails(["preview"]);
    for (const part of [
      /version is "1.33.1"/,
      /podSubnet .* overlaps/,
      /certSANs\?/,
      /"nuc-1"/,
      /labels\["a b"\]/,
      /\.host /,
    ]) {
      expect(printed).toMatch(part);
    }
    expect(printed).not.toMatch(/\n\s+at /);
    expect(await sshLogins(lab, "a")).toBe(0);
  });

  test("fail the preview with an error of the user's own in an argument", async () => {
    const program = ({ cluster, pulumi }) => {
      const host = pulumi.output("").apply(() => JSON.parse("not a host"));
      return cluster({ controlPlane: { nodes: { a: { host } } }, pools: { general: { nodes: {} } } });
    };
    expect(await stack.write({}, program).fails(["preview"])).toContain("is not valid JSON");
  });

  test("fail at the first try where sudo wants a password", async () => {
    await lab.ssh("a", "useradd -m -s /bin/sh guest");
    expect(await refusal({ ssh: { ...lab.site.ssh, user: "guest" } })).toContain(
      `a (${lab.hosts.a}): [Sudo] guest cannot use sudo without a password`,
    );
    expect(await sshLogins(lab, "a")).toBe(1);
  });

  test("are named with all their faults, each of which can be waived, while the others wait", async () => {
    await lab.ssh(
      "b",
      "mkdir -p /etc/cni/net.d; touch /etc/cni/net.d/10-calico.conflist; systemd-run -u squatter systemd-socket-activate -l 6443 true",
    );
    const nodes = { ...lab.nodes("a"), b: { host: lab.hosts.b, nodeIP: "203.0.113.7" } };
    const printed = await refusal({ nodes });
    for (const check of ["Port-6443", "Leftovers", "NodeAddress"]) expect(printed).toContain(`b: [${check}]`);
    expect(await hasBegun("a")).toBe("");

    const waived = await refusal({ nodes, kubelet: {}, ignorePreflightErrors: ["leftovers"] });
    expect(waived).toContain("b: [Port-6443]");
    expect(waived).not.toContain("[Leftovers]");
    expect(waived.includes("a: [Cgroups]")).toBe((await lab.ssh("a", "stat -fc %T /sys/fs/cgroup")) !== "cgroup2fs");
    await lab.ssh("b", "rm -r /etc/cni; systemctl stop squatter");
  });

  test("are refused when one is listed twice under two addresses", async () => {
    await lab.ssh("a", "ip address add 10.77.0.200/24 dev eth0");
    expect(await refusal({ nodes: { ...lab.nodes("a"), twin: { host: "10.77.0.200" } } })).toContain(
      "a and twin are one machine",
    );
    expect(await hasBegun("a")).toBe("");
  });

  test("are refused with another cluster's files, which `destroy` then leaves alone", async () => {
    await lab.ssh("b", "mkdir /etc/kubernetes; echo theirs >/etc/kubernetes/kubelet.conf");
    expect(await refusal({ nodes: lab.nodes("a", "b"), ignorePreflightErrors: ["all"] })).toContain(
      "b: [OtherCluster]",
    );
    await stack.destroy();
    expect(await lab.ssh("b", "cat /etc/kubernetes/kubelet.conf")).toBe("theirs");
    expect(await traces(lab, "a")).toBe("");
  });

  test.each(["destroy", "reset"])("are wiped by `%s` when one has many addresses", async (command) => {
    const aliases = [200, 201, 202, 203, 204, 205].map((last) => `10.77.0.${last}`);
    await lab.ssh("a", aliases.map((alias) => `ip address replace ${alias}/24 dev eth0`).join("; "));
    const nodes = Object.fromEntries([lab.hosts.a, ...aliases].map((host, index) => [`twin${index}`, { host }]));
    expect(await refusal({ nodes })).toContain("are one machine");

    // The machine's lock is held from now until well after the first visit, so that the visits queue for it.
    const node = "/run/pulumi-kubeadm-node";
    const hold = `until [ -e ${node}.turn ]; do sleep 1; done; sleep 8`;
    await lab.ssh("a", `rm -f ${node}.turn; systemd-run flock ${node}.lock sh -c '${hold}'`);
    if (command === "reset") {
      const login = ["--user", "ops", "--identity", `${lab.folder}/id`];
      const { status, output } = await stack.cli("reset", ...aliases, "--yes", ...login);
      expect([status, output]).toEqual([0, expect.not.stringContaining("not wiped")]);
      expect(await traces(lab, "a")).toBe("");
    }
    await stack.destroy();
    expect(await traces(lab, "a")).toBe("");
  });

  test("are refused behind an active ufw, until preKubeadmCommands opens it", async () => {
    await lab.ssh("a", "cat >/usr/sbin/ufw; chmod +x /usr/sbin/ufw", {
      input: "#!/bin/sh\necho Status: active; cat /etc/ufw-rules; true",
    });
    expect(await refusal()).toMatch(/a: \[Firewall\] .* ufw route allow from 10.244.0.0\/16/);
    const opened = {
      preKubeadmCommands: ["echo 10.244.0.0/16 >/etc/ufw-rules"],
      downloadMirror: "https://github.com/nothing",
    };
    expect(await refusal(opened)).toContain("a: could not download");
  });

  test("install nothing whose checksum is wrong", async () => {
    const server = `require("http").createServer((_, reply) => reply.end("0".repeat(64))).listen(8080, "10.77.0.1")`;
    lab.spawn(["node", "-e", server]);
    expect(await refusal({ downloadMirror: "http://10.77.0.1:8080" })).toMatch(
      /a: .* has the checksum .* not installed/,
    );
    expect(await lab.ssh("a", "find /opt /usr/local/bin -type f -perm -u+x")).toBe("");
  });

  test("blame a controlPlaneEndpoint that leads nowhere, past a busy apt and a containerd without CRI", async () => {
    const release = "https://github.com/containerd/containerd/releases/download/v2.3.4";
    // The lab reaches no package source, so this apt-get is locked twice and then puts iptables back.
    await lab.ssh(
      "a",
      `curl -fsSk ${release}/containerd-static-2.3.4-linux-$(dpkg --print-architecture).tar.gz | tar -xzC /usr bin/containerd
       mkdir -p /etc/containerd; echo '${DOCKERS_CONFIG}' >/etc/containerd/config.toml
       printf '[Service]\\nExecStart=/usr/bin/containerd\\n[Install]\\nWantedBy=multi-user.target\\n' >/lib/systemd/system/containerd.service
       systemctl enable --now containerd
       mv /usr/sbin/iptables /root/; cat >/usr/bin/apt-get`,
      {
        input: `#!/bin/sh
          echo "$*" >>/root/apt-calls
          [ $(wc -l </root/apt-calls) -gt 2 ] || { echo "E: Could not get lock" >&2; exit 100; }
          case "$*" in *install*iptables) mv /root/iptables /usr/sbin/ ;; esac`,
      },
    );
    expect(await refusal({ controlPlaneEndpoint: "api.example.com" })).toContain(
      "api.example.com:6443 does not lead to it",
    );
    expect(await lab.ssh("a", "wc -l </root/apt-calls")).toBe("4");
  });

  test("make a cluster once that is mended, and get their own containerd back from `destroy`", async () => {
    const controlPlane = {
      nodes: lab.nodes("a"),
      controlPlaneEndpoint: "api.example.com",
      externalEndpoint: lab.hosts.a,
      preKubeadmCommands: [`grep -q api.example.com /etc/hosts || echo ${lab.hosts.a} api.example.com >>/etc/hosts`],
    };
    expect(await stack.write({ controlPlane }).up()).toContain("clearing away an unfinished kubeadm init");
    expect(await readiness(stack)).toEqual(allReady("a"));
    expect(await lab.ssh("a", "crictl info")).toContain('"SystemdCgroup": true');

    await stack.destroy();
    expect(await lab.ssh("a", "cat /etc/containerd/config.toml")).toBe(DOCKERS_CONFIG);
    expect(await lab.ssh("a", "readlink /proc/$(pgrep -x containerd)/exe")).toBe("/usr/bin/containerd");
  });
});
