import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import {
  allReady,
  deploy,
  etcdctl,
  etcdMembers,
  lapsed,
  onNode,
  pod,
  readiness,
  sshLogins,
  traces,
  webServer,
} from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const MACHINES = ["cp1", "cp2", "cp3", "w1", "w2"];

function program({ cluster, k8s }, spec) {
  const made = cluster(spec);
  new k8s.core.v1.Secret(
    "proof",
    { metadata: { name: "proof" }, stringData: { word: "plain-word" } },
    { provider: made.plane.provider },
  );
  return made;
}

describe("three control-plane nodes and two workers", () => {
  let lab, stack, watcher;

  beforeAll(async () => {
    lab = await startLab("create", MACHINES, ["provider"]);
    stack = await createStack(lab);
    const workers = {
      w1: { host: lab.hosts.w1, labels: { disk: "ssd" } },
      w2: { host: lab.hosts.w2, taints: [{ key: "spare", effect: "PreferNoSchedule" }] },
    };
    stack.write(
      { controlPlane: { nodes: lab.nodes("cp1", "cp2", "cp3") }, pools: { general: { nodes: workers } } },
      program,
    );
    // The lab's machines are processes of this host, so this sees their command lines and Pulumi's alike.
    watcher = lab.spawn(
      ["bash", "-c", "while sleep 0.5; do ps -eww -o args; done | awk '!seen[$0]++ { print; fflush() }'"],
      { detached: true },
    );
  });
  afterAll(() => lab?.down());

  test("are all Ready when `pulumi up` returns, with three voting etcd members", async () => {
    await stack.up().finally(() => process.kill(-watcher.child.pid));
    expect(await readiness(stack)).toEqual(allReady(...MACHINES));
    expect(await etcdMembers(lab, "cp2")).toEqual(["cp1", "cp2", "cp3"]);
    expect(stack.outputs.pools.general).toMatchObject({
      readyNodes: 2,
      nodes: { w1: { nodeIP: lab.hosts.w1, kubeletVersion: `v${lab.versions[0]}`, ready: true } },
    });
    expect(stack.outputs.nodes.cp3.uid).toBe((await stack.get("node", "cp3")).metadata.uid);
  });

  test("have their labels and taints, and the pause image that kubeadm names", async () => {
    const [cp1, w1, w2] = (await stack.get("nodes", "cp1", "w1", "w2")).items;
    expect(cp1.spec.taints).toEqual([{ key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" }]);
    expect(w1.metadata.labels.disk).toBe("ssd");
    expect(w2.spec.taints).toEqual([{ key: "spare", effect: "PreferNoSchedule" }]);
    expect(
      await lab.ssh("cp1", `kubeadm config images list --kubernetes-version ${lab.versions[0]} | grep pause`),
    ).toBe(stack.outputs.pauseImage);
    for (const machine of MACHINES) {
      const sandboxes = await lab.ssh(machine, "ctr -n k8s.io containers list | grep -o '[^ ]*pause[^ ]*' | sort -u");
      expect(sandboxes).toBe(stack.outputs.pauseImage);
    }
  });

  test("carry a request by DNS name from a pod on one worker to a pod on the other", async () => {
    await deploy(stack, ...webServer("web", 1, onNode("w2")), pod("client", onNode("w1")));
    const answer = await eventually(30, () =>
      stack.kubectl("exec", "client", "--", "curl", "-fsS", "-m5", "http://web.default.svc.cluster.local"),
    );
    expect(answer).toMatch(/^web-/);
    expect(await stack.kubectl("logs", "client")).toBe("started");
  });

  test("hold the Secret made through `provider`, encrypted, and serve with signed kubelet certificates", async () => {
    expect(atob((await stack.get("secret", "proof")).data.word)).toBe("plain-word");
    const stored = await etcdctl(lab, "cp1", "get /registry/secrets/default/proof");
    expect(stored).toContain("k8s:enc:secretbox");
    expect(stored).not.toContain("plain-word");
    expect(
      await lab.ssh("cp1", `curl -sS --cacert /etc/kubernetes/pki/ca.crt https://${lab.hosts.w2}:10250/healthz`),
    ).toBe("Unauthorized");
  });

  test("show no private key, token or kubeconfig in the output, a command line or the state file", async () => {
    const line = (text) => text.split("\n")[2];
    const exported = JSON.parse(await lab.run(["pulumi", "stack", "export", "--show-secrets"], { cwd: stack.cwd }));
    const tokens = [...JSON.stringify(exported).matchAll(/token=[0-9a-f]{6}\.([0-9a-f]{16})/g)].map(
      (match) => match[1],
    );
    expect(tokens).toHaveLength(2);
    const keys = [lab.site.ssh.privateKey, await lab.ssh("cp1", "cat /etc/kubernetes/pki/ca.key")];
    const secrets = [
      ...tokens,
      ...keys.map(line),
      ...keys.map((key) => btoa(key).slice(120, 180)),
      parse(stack.outputs.kubeconfig).users[0].user["client-key-data"].slice(120, 180),
    ];
    expect(watcher.seen.stdout).toContain("kubeadm join");
    const places = {
      output: stack.printed(),
      "command lines": watcher.seen.stdout,
      state: readFileSync(stack.stateFile, "utf8"),
    };
    for (const [place, text] of Object.entries(places)) {
      expect(
        secrets.filter((secret) => text.includes(secret)),
        place,
      ).toEqual([]);
    }
    expect(await stack.kubectl("get", "secrets", "-n", "kube-system", "-l", "pulumi-kubeadm/token", "-o", "name")).toBe(
      "",
    );
  });

  test("see no change and no SSH connection from a second `up`", async () => {
    const logins = () => Promise.all(MACHINES.map((machine) => sshLogins(lab, machine)));
    const before = await logins();
    expect(Math.min(...before)).toBeGreaterThan(0);
    await stack.pulumi("up", "--yes", "--expect-no-changes");
    expect(await logins()).toEqual(before);
  });

  test("carry on with the first control-plane machine off", async () => {
    const cp2 = `--server=https://${lab.hosts.cp2}:6443`;
    await lab.stop("cp1");
    await eventually(180, async () => {
      const now = await readiness(stack, cp2, "--request-timeout=5s");
      expect(now.cp1).toBe("Unknown");
    });
    await stack.kubectl(cp2, "scale", "deployment/web", "--replicas=2");
    await stack.kubectl(cp2, "rollout", "status", "deployment/web", "--timeout=180s");
    expect(await readiness(stack, cp2)).toMatchObject(allReady("w1", "w2"));
    expect(await lapsed(stack, cp2)).toEqual(["cp1"]);
  });

  test("come back by themselves after a power cycle", async () => {
    await lab.stop("w2");
    await Promise.all([lab.start("w2"), lab.start("cp1")]);
    const boot = await lab.ssh("w2", "cat /proc/sys/kernel/random/boot_id");
    await eventually(240, async () => {
      expect((await stack.get("node", "w2")).status.nodeInfo.bootID).toBe(boot);
      expect(await readiness(stack)).toEqual(allReady(...MACHINES));
      expect(await stack.kubectl("exec", "client", "--", "curl", "-fsS", "-m5", "http://web")).toMatch(/^web-/);
    });
  });

  test("are wiped by `destroy` although one is off, and then make a new cluster", async () => {
    const oldCluster = stack.outputs.cluster.id;
    await lab.ssh("w1", "iptables -N SITE-RULES");
    await lab.stop("w2");
    expect(await stack.destroy()).toMatch(/w2.*not wiped/);
    for (const machine of ["cp1", "cp2", "cp3", "w1"]) expect(await traces(lab, machine), machine).toBe("");
    expect(await lab.ssh("w1", "iptables -S SITE-RULES")).toBe("-N SITE-RULES");

    await stack
      .write({ controlPlane: { nodes: lab.nodes("cp2") }, pools: { general: { nodes: lab.nodes("cp1", "w1") } } })
      .up();
    expect(stack.outputs.cluster.id).not.toBe(oldCluster);
    expect(await readiness(stack)).toEqual(allReady("cp1", "cp2", "w1"));
    await deploy(stack, pod("again", onNode("w1")));
  });
});
