// A small cluster on the user's own CA, which is then encrypted, hardened, opened to people, and moved to another CA.
import { writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { companyCa } from "../unit/keys/company-ca";
import { allReady, deploy, expectWebFrom, onNode, pod, readiness, traces, webServer } from "./harness/cluster";
import { upAsPlanned } from "./harness/forecast";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";
import { keysOfMember, keysOfSecrets, kubectlWith, statusOf } from "./keys/probes";

describe("a cluster on the user's own CA", { timeout: 20 * 60_000 }, () => {
  let lab, stack, company, controlPlane, general, api, old;
  const write = (edit = {}) => stack.write({ controlPlane: { ...controlPlane, ...edit }, pools: { general } });
  const withCompanyRoot = (member) =>
    lab.run(["curl", "-fsS", "--cacert", company.rootFile, `https://${lab.hosts[member]}:6443/readyz`]);

  const withOldCa = (member) =>
    lab.run(["curl", "-fsS", "--cacert", `${lab.folder}/old-ca.crt`, `https://${lab.hosts[member]}:6443/readyz`]);

  beforeAll(async () => {
    lab = await startLab("hardened", ["cp1", "cp2", "w1", "w2"]);
    stack = await createStack(lab);
    company = companyCa(lab.folder);
    api = `https://${lab.hosts.cp1}:6443`;
    controlPlane = {
      nodes: lab.nodes("cp1"),
      certificateAuthority: company.intermediate("first"),
      encryptSecrets: false,
      rotate: { certificateAuthority: "1" },
    };
    general = { nodes: lab.nodes("w1") };
  });
  afterAll(() => lab?.down());

  test("is trusted by those who trust the company's root, and does not trust that root itself", async () => {
    expect(await write().up()).not.toContain("trusting the new keys");
    expect(await withCompanyRoot("cp1")).toBe("ok");
    expect(await statusOf(lab, `${api}/api`, ...company.employeeLogin())).toBe("401");
    const keyLine = controlPlane.certificateAuthority.privateKey.split("\n")[1];
    expect(stack.printed() + (await stack.exportState())).not.toContain(keyLine);
    await deploy(stack, ...webServer("web", 1, onNode("w1")));
  });

  test("has its Secrets encrypted later, for good", async () => {
    await stack.kubectl("create", "secret", "generic", "login", "--from-literal=word=precious");
    expect(await keysOfSecrets(lab, "cp1")).toEqual(["none"]);
    controlPlane.encryptSecrets = true;
    expect((await upAsPlanned(write())).printed).not.toContain("still trusted");
    expect(await keysOfSecrets(lab, "cp1")).toEqual(await keysOfMember(lab, "cp1"));
    expect(atob((await stack.get("secret/login")).data.word)).toBe("precious");
    expect(await write({ encryptSecrets: false }).fails()).toContain("encryptSecrets cannot be turned off");
  });

  test("takes the CIS profile", async () => {
    expect(await statusOf(lab, `${api}/version`)).toBe("200");
    controlPlane.hardening = "cis";
    await upAsPlanned(write());
    const anonymous = await Promise.all(["version", "readyz", "livez"].map((path) => statusOf(lab, `${api}/${path}`)));
    expect(anonymous).toEqual(["401", "200", "200"]);
    await expect(stack.apply(pod("rude", { hostPID: true }))).rejects.toThrow('violates PodSecurity "baseline:latest"');
    await expect(stack.kubectl("get", "--raw", "/debug/pprof/cmdline")).rejects.toThrow("NotFound");
    expect(await lab.ssh("cp1", "stat -c '%U:%G %a' /var/lib/etcd")).toBe("etcd:etcd 700");
    expect(await lab.ssh("w1", "stat -c %a /var/lib/kubelet/config.yaml /etc/systemd/system/kubelet.service")).toBe(
      "600\n600",
    );
    await expectWebFrom(stack, "w1");
    await deploy(stack, pod("confined"));
    expect(await stack.kubectl("exec", "confined", "--", "grep", "^Seccomp:", "/proc/1/status")).toMatch(/2$/);
  });

  test("gives people credentials that the audit log names, and that can be listed and revoked", async () => {
    const issue = async (name, ...flags) =>
      kubectlWith(lab, name, await stack.command("kubeconfig", "--user", "dev@example.com", ...flags));
    const viewer = await issue("viewer", "--ttl", "8h", "--role", "view");
    const editor = await issue("editor", "--role", "edit", "--namespace", "default");
    expect((await viewer("get", "pods", "-A")).status).toBe(0);
    expect((await viewer("get", "secret/login")).output).toContain("Forbidden");
    expect((await editor("get", "secret/login")).status).toBe(0);
    expect((await editor("get", "pods", "-n", "kube-system")).output).toContain("Forbidden");
    expect((await viewer("auth", "whoami")).stdout).toMatch(/\[pulumi-kubeadm:credential:\w+ system:authenticated\]/);
    const logged = await lab.ssh("cp1", "grep secrets/login /var/log/kubernetes/audit/audit.log | tail -n 1");
    expect(JSON.parse(logged)).toMatchObject({ verb: "get", user: { username: "dev@example.com" }, level: "Metadata" });

    const { credentials } = JSON.parse(await stack.command("kubeconfig", "--list", "--json"));
    expect(credentials.map(({ role }) => role).sort()).toEqual(["edit", "view"]);
    await stack.command("kubeconfig", "--revoke", credentials.find(({ role }) => role === "view").id);
    await eventually(10, async () => expect((await viewer("get", "pods")).output).toContain("Forbidden"));
    expect((await editor("get", "pods")).status).toBe(0);
    await stack.command("kubeconfig", "--revoke", "dev@example.com");
    expect(await stack.command("kubeconfig", "--list")).toBe("No credentials.");
    expect((await stack.cli("kubeconfig", "--user", "dev", "--role", "veiw")).output).toContain(
      'has no ClusterRole "veiw"',
    );
  });

  test("moves to another CA of the company's only by a rotation", async () => {
    const second = company.intermediate("second");
    expect(await write({ certificateAuthority: second }).fails()).toContain(
      "give rotate.certificateAuthority a new text",
    );
    Object.assign(controlPlane, { certificateAuthority: second, rotate: { certificateAuthority: "2" } });
    old = kubectlWith(lab, "old", stack.outputs.kubeconfig);
    writeFileSync(`${lab.folder}/old-ca.crt`, stack.outputs.cluster.caCertificate);
    await upAsPlanned(write());
    expect(
      await lab.ssh("w1", "openssl x509 -in /var/lib/kubelet/pki/kubelet-client-current.pem -noout -issuer"),
    ).toContain("second");
    expect((await old("get", "nodes")).status).toBe(0);
  });

  test("takes a member and a worker, and renews its certificates, while both CAs are trusted", async () => {
    controlPlane.nodes = lab.nodes("cp1", "cp2");
    controlPlane.certSANs = ["api.example.com"];
    general.nodes = lab.nodes("w1", "w2");
    await write().up();
    expect(await readiness(stack)).toEqual(allReady("cp1", "cp2", "w1", "w2"));
    const renew =
      "bash -c 'source /var/lib/pulumi-kubeadm/staged/cp2/node.sh true; is_due() { :; }; renew_on_schedule'";
    await lab.ssh("cp2", `systemd-run --wait --pipe --quiet ${renew}`);
    for (const member of ["cp1", "cp2"]) {
      expect(await withOldCa(member)).toBe("ok");
      expect((await old("get", "nodes", "--server", `https://${lab.hosts[member]}:6443`)).status).toBe(0);
    }
    await expectWebFrom(stack, "w2");
    expect(await stack.command("status")).toContain("No problems.");
  });

  test("is again trusted by the company's root, and takes only the new CA, after the distrust", async () => {
    controlPlane.rotate.distrustOld = "2";
    await upAsPlanned(write());
    expect([await withCompanyRoot("cp1"), await withCompanyRoot("cp2")]).toEqual(["ok", "ok"]);
    expect((await old("get", "nodes")).output).toMatch(/must be logged in|provide credentials/);
    await expectWebFrom(stack, "w2");
  });

  test("leaves no user behind when it is destroyed", async () => {
    await stack.destroy();
    expect([await traces(lab, "cp2"), await lab.ssh("cp2", "getent passwd etcd || true")]).toEqual(["", ""]);
  });
});
