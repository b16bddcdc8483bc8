// A cluster that is dual-stack from its creation, judged by Kubernetes' own tests.
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startSuite } from "./conformance/suite";
import { deploy, onNode, pod, traces, webServer } from "./harness/cluster";
import { eventually } from "./harness/process";
import { DUAL_STACK, dualStackService, fetchFrom } from "./moves/site";

const SETTINGS = { ...DUAL_STACK, networkPolicy: true };

describe("a dual-stack cluster", { timeout: 40 * 60_000 }, () => {
  let suite, lab, stack, service;
  beforeAll(async () => {
    suite = await startSuite("dualstack", ["add-ons"], { ipv6: true });
    ({ lab, stack } = suite);
    // One of Kubernetes' tests takes a machine's hostname for its Node's name.
    for (const node of ["w1", "w2"]) await lab.ssh(node, `hostname ${node}`);
  });
  afterAll(() => lab?.down());

  test("gives each node the lasting address and a range of both families, and its kubelet a certificate for them", async () => {
    const address = (await lab.ssh("w1", "ip -6 -o address show scope global")).match(/inet6 (\S+)\//)[1];
    await lab.ssh("w1", "ip address add fd00:77::dead/64 dev eth0 nodad preferred_lft 0");
    await suite.up(SETTINGS);
    const { spec, status } = await stack.get("node/w1");
    expect(spec.podCIDRs).toEqual([expect.stringMatching(/^10\.244\./), expect.stringMatching(/^fd00:10:244:.*\/64$/)]);
    expect(status.addresses.map(({ address }) => address)).toEqual([lab.hosts.w1, address, "w1"]);
    const ask = `curl -sSg --cacert /etc/kubernetes/pki/ca.crt https://[${address}]:10250/healthz`;
    expect(await lab.ssh("cp1", ask)).toBe("Unauthorized");
    expect(await lab.ssh("w1", "cd /proc/sys/net/ipv6/conf; cat all/forwarding eth0/accept_ra")).toBe("1\n2");
    expect([await stack.plan(), await stack.command("status", "--network")]).toEqual([
      [],
      expect.stringMatching(/No problems\.$/),
    ]);
  });

  test("serves a Service in both families, and enforces a policy in both", async () => {
    await deploy(stack, ...webServer("web", 1, onNode("w2")), pod("client", onNode("w1")));
    service = await dualStackService(stack, "web");
    for (const address of service)
      expect(await eventually(60, () => fetchFrom(stack, "client", address))).toMatch(/^web-/);
    const spec = { podSelector: { matchLabels: { app: "web" } }, policyTypes: ["Ingress"] };
    await stack.apply({
      apiVersion: "networking.k8s.io/v1",
      kind: "NetworkPolicy",
      metadata: { name: "closed" },
      spec,
    });
    for (const address of service)
      await eventually(60, () => expect(fetchFrom(stack, "client", address)).rejects.toThrow(/curl: \((7|28)\)/));
  });

  // The lab's kernel has no SCTP.
  test("passes Kubernetes' tests of dual-stack but those of SCTP", async () => {
    const names = (await suite.names("Feature:IPv6DualStack")).filter((name) => !/sctp/i.test(name));
    console.log(`Running ${names.length} tests.`);
    expect(names.length).toBeGreaterThan(18);
    // Most of them skip themselves unless they are told the number of nodes.
    const results = await suite.run(names, join(lab.folder, "dual-stack"), {
      processes: 4,
      suiteFlags: ["--num-nodes=2"],
    });
    expect(results.filter(({ passed }) => !passed)).toEqual([]);
  });

  test("lifts its policies in both families, and takes another backend", async () => {
    await suite.up({ ...DUAL_STACK, flannel: { backend: "host-gw" } });
    for (const address of service)
      expect(await eventually(60, () => fetchFrom(stack, "client", address))).toMatch(/^web-/);
    expect(await lab.ssh("w2", "ip6tables-save | grep KUBE-NWPLCY; ip -o link | grep flannel; true")).toBe("");
  });

  test("cannot lose IPv6", async () => {
    await expect(suite.up({})).rejects.toThrow("IPv6 cannot be taken out of a cluster");
  });

  test("leaves nothing of either family when it is destroyed", async () => {
    await stack.destroy();
    const ipv6 =
      "ip6tables-save | grep -E 'KUBE-|FLANNEL-'; ip -6 route | grep fd00:10:; ls /etc/sysctl.d/*pulumi* 2>/dev/null; true";
    for (const node of ["cp1", "w1"]) expect([await traces(lab, node), await lab.ssh(node, ipv6)]).toEqual(["", ""]);
  });
});
