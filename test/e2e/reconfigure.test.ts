import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, containersOn, deploy, podsOn, readiness, restarted } from "./harness/cluster";
import { upAsPlanned } from "./harness/forecast";
import { startLab } from "./harness/lab";
import { ASK_API, DATA, startProbe } from "./harness/probe";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const MEMBERS = ["cp1", "cp2", "cp3"];
const MACHINES = [...MEMBERS, "w1"];
const NOTHING = [[], [], [], []];
const onMembers = (...names) => [names, names, names, []];

const POLICY = "/etc/kubernetes/audit/policy.yaml";
const policy = (level) => ({
  [POLICY]: {
    content: `apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: ${level}, resources: [{resources: [configmaps]}], namespaces: [default]}]\n`,
  },
});
const AUDIT = {
  extraArgs: [
    { name: "audit-policy-file", value: POLICY },
    { name: "audit-log-path", value: "/var/log/audit/api.log" },
  ],
  extraVolumes: [
    { name: "audit-policy", hostPath: "/etc/kubernetes/audit", mountPath: "/etc/kubernetes/audit" },
    { name: "audit-log", hostPath: "/var/log/audit", mountPath: "/var/log/audit", readOnly: false },
  ],
};

describe("a running cluster whose settings are edited", () => {
  let lab, stack, controlPlane, general, probed;
  const write = (edit = {}) => stack.write({ controlPlane: { ...controlPlane, ...edit }, pools: { general } });
  const restartsIn = async (action) => {
    const look = async () => [...(await podsOn(lab, MEMBERS)), ...(await containersOn(lab, ["w1"]))];
    const before = await look();
    await action();
    return restarted(before, await look());
  };
  const onEach = (script) => Promise.all(MEMBERS.map((member) => lab.ssh(member, script)));
  const served = (flags) =>
    onEach(`openssl s_client -connect 127.0.0.1:6443 </dev/null 2>/dev/null | openssl x509 -noout ${flags} || true`);
  const shortenCertificates = (period) =>
    onEach(
      `{ echo 'certificateValidityPeriod: ${period}'; cat /etc/pulumi-kubeadm/kubeadm.yaml; } >/tmp/short.yaml; kubeadm certs renew all --config /tmp/short.yaml`,
    );
  const expectRenewed = async () => {
    expect(await served(`-checkend ${300 * 86400}`)).toEqual(Array(3).fill("Certificate will not expire"));
    expect(await readiness(stack)).toEqual(allReady(...MACHINES));
  };

  beforeAll(async () => {
    lab = await startLab("reconfigure", MACHINES);
    stack = await createStack(lab);
    controlPlane = { nodes: lab.nodes(...MEMBERS) };
    general = { nodes: lab.nodes("w1") };
    await write().up();
    await deploy(stack, DATA);
    await stack.kubectl("rollout", "status", "-n", "kube-system", "deployment/coredns");
    probed = await startProbe(stack, "w1", 0.5, { api: ASK_API });
  });
  afterAll(() => lab?.down());

  test("shows an audit policy's flags in the preview, and restarts only the API servers for it", async () => {
    Object.assign(controlPlane, { files: policy("Metadata"), apiServer: AUDIT });
    expect(await write().pulumi("preview", "--diff")).toMatch(/^\s*\+ .*name: audit-policy-file$/m);
    expect(await restartsIn(() => upAsPlanned(stack))).toEqual(onMembers("kube-apiserver"));
    await stack.kubectl("get", "configmap", "data");
    expect(await lab.ssh("cp1", "tail -n 1 /var/log/audit/api.log")).toContain('"level":"Metadata"');
  });

  test("restarts what mounts a changed file, serves a new SAN, and applies kubelet and containerd settings", async () => {
    const { kubeconfig } = stack.outputs;
    Object.assign(controlPlane, { files: policy("Request"), certSANs: ["api.example.com"] });
    general.kubelet = { config: { ...lab.site.kubelet.config, maxPods: 55 } };
    general.containerdConfig = { ...lab.site.containerdConfig, metrics: { address: "127.0.0.1:1338" } };
    expect(await restartsIn(() => upAsPlanned(write()))).toEqual(onMembers("kube-apiserver"));
    await stack.kubectl("get", "configmap", "data");
    expect(await lab.ssh("cp1", "tail -n 1 /var/log/audit/api.log")).toContain('"level":"Request"');
    for (const names of await served("-ext subjectAltName")) expect(names).toContain("DNS:api.example.com");
    expect((await stack.get("-n", "kube-system", "configmap/kubeadm-config")).data.ClusterConfiguration).toContain(
      "api.example.com",
    );
    await eventually(30, async () => expect((await stack.get("node", "w1")).status.capacity.pods).toBe("55"));
    expect(await lab.ssh("w1", "curl -fsS 127.0.0.1:1338/v1/metrics | grep -c ^containerd_")).not.toBe("0");
    expect(stack.outputs.kubeconfig).toBe(kubeconfig);
  });

  test("rolls a bad API server flag back, shows the error, and ends clean once it is reverted", async () => {
    const apiServer = { ...AUDIT, extraArgs: [...AUDIT.extraArgs, { name: "no-such-flag", value: "1" }] };
    const restarts = await restartsIn(async () => {
      const printed = await write({ apiServer }).fails();
      expect(printed).toContain("cp1: kube-apiserver does not start with its new settings. The change was rolled back");
      expect(printed).toContain("unknown flag: --no-such-flag");
    });
    expect(restarts).toEqual([["kube-apiserver"], [], [], []]);
    expect(await stack.kubectl("get", "--raw", "/readyz")).toBe("ok");
    expect(await restartsIn(() => write().up())).toEqual(NOTHING);
    expect(await stack.plan()).toEqual([]);
  });

  test("rolls a bad kubelet flag back, and refuses to change what is fixed", async () => {
    const good = general.kubelet;
    general.kubelet = { ...good, extraArgs: [{ name: "no-such-flag", value: "1" }] };
    expect(await write().fails()).toMatch(
      /w1: kubelet does not start with its new settings. The change was rolled back on[^$]*no-such-flag/,
    );
    general.kubelet = good;
    const printed = await write({ dnsDomain: "other.local", podSubnet: "10.245.0.0/16" }).fails();
    for (const name of ["dnsDomain", "podSubnet"])
      expect(printed).toContain(`${name} is fixed for the life of a cluster`);
    expect(await restartsIn(() => write().up())).toEqual(NOTHING);
  });

  test("puts back what was changed or stopped by hand, and restarts nothing else", async () => {
    const manifest = "/etc/kubernetes/manifests/kube-scheduler.yaml";
    await lab.ssh("cp2", `sed -i 's/- --leader-elect=true/&\\n    - --v=3/' ${manifest}`);
    await lab.ssh(
      "w1",
      "echo 'maxPods: 3' >>/etc/pulumi-kubeadm/kubelet.conf.d/50-node.conf; rm /opt/cni/bin/bridge; systemctl stop kubelet",
    );
    controlPlane.reconcile = general.reconcile = "1";
    expect(await restartsIn(() => write().up())).toEqual([[], ["kube-scheduler"], [], []]);
    expect(await lab.ssh("cp2", `cat ${manifest}`)).not.toContain("--v=3");
    expect(
      await lab.ssh(
        "w1",
        "systemctl is-active kubelet; ls /opt/cni/bin/bridge; grep -h maxPods /etc/pulumi-kubeadm/kubelet.conf.d/*",
      ),
    ).toBe("active\n/opt/cni/bin/bridge\nmaxPods: 55");
  });

  test("renews short-lived certificates without Pulumi, one node at a time", async () => {
    await shortenCertificates("100s");
    expect(await onEach("systemctl is-active pulumi-kubeadm-renew.timer")).toEqual(Array(3).fill("active"));
    const restarts = await restartsIn(() => onEach("systemctl start pulumi-kubeadm-renew.service"));
    expect(restarts).toEqual(onMembers("kube-apiserver", "kube-controller-manager", "kube-scheduler"));
    await expectRenewed();
  });

  test("has served all the while", async () => {
    const { asked, gapSeconds } = await probed("api");
    expect(asked).toBeGreaterThan(100);
    expect(gapSeconds).toBeLessThanOrEqual(5);
    await stack.kubectl("delete", "daemonset/probe");
  });

  test("runs maintenance and reboots once for a revision, drained, and applies kube-proxy's settings", async () => {
    const boot = async () => (await stack.get("node", "w1")).status.nodeInfo.bootID;
    const before = await boot();
    const cordoned =
      "kubectl --kubeconfig /etc/kubernetes/kubelet.conf get node w1 -o 'jsonpath={.spec.unschedulable}'";
    general.maintenance = { revision: "december", script: `${cordoned} >>/root/patched`, reboot: true };
    controlPlane.kubeProxyConfig = { ...lab.controlPlane.kubeProxyConfig, metricsBindAddress: "127.0.0.1:10349" };
    await write().up();
    const after = await boot();
    expect(after).not.toBe(before);
    expect((await stack.get("node", "w1")).spec.unschedulable).toBeUndefined();
    expect(await eventually(90, () => lab.ssh("cp3", "curl -fsS 127.0.0.1:10349/proxyMode"))).toBe("iptables");

    general.reconcile = "2";
    await write().up();
    expect([await boot(), await lab.ssh("w1", "cat /root/patched")]).toEqual([after, "true"]);
  });

  test("renews certificates that have expired everywhere, through reconcile", async () => {
    await onEach("systemctl stop pulumi-kubeadm-renew.timer");
    await shortenCertificates("1s");
    await onEach("crictl stop -t 0 $(crictl ps -q --name 'etcd|kube-apiserver')");
    await expect(stack.kubectl("get", "nodes", "--request-timeout=5s")).rejects.toThrow();
    controlPlane.reconcile = "2";
    await write().up();
    await expectRenewed();
    expect(Date.parse(stack.outputs.certificatesExpireAt)).toBeGreaterThan(Date.now() + 300 * 86400_000);
  });

  test("refuses to restart etcd while a member is offline", async () => {
    await lab.stop("cp3");
    controlPlane.nodes.cp3.offline = true;
    const before = await containersOn(lab, ["cp1", "cp2"]);
    const etcd = { extraArgs: [{ name: "quota-backend-bytes", value: "4294967296" }] };
    expect(await write({ etcd }).fails()).toContain("etcd would lose its quorum");
    expect(restarted(before, await containersOn(lab, ["cp1", "cp2"])).flat()).not.toContain("etcd");
  });
});
