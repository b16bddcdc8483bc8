// The network proof, with a stand-in for the probes. BROKEN is a pattern for the "FROM TO SIZE" of requests that fail.
import { describe, expect, it } from "vitest";
import { runOn } from "./machine";

const CLUSTER = `joined cp1; ROLE=worker; node cp1; members w1 w2 w3; DAEMONS="kube-proxy pulumi-kubeadm-flannel" BROKEN=nothing DNS=yes POLICIES=none PROBE_SET=ledger
  succeeding safe_point
  start_probes() { did start "$@"; for name in "$@"; do PROBE[$name/phase]=\${PHASE:-Running} PROBE[$name/address]=$name; done; }
  succeeding read_probes; recorded remove_probes; printing last_probe_event "no sandbox."
  read_dns_pods() { DNS_NODES=cp1 DNS_IS_READY=$DNS; }
  policies_may_forbid() { [[ $1 == "$POLICIES" ]]; }
  eval "api_$(declare -f kube)"; kube() { if [[ $2 == service ]]; then echo service; else api_kube "$@"; fi; }
  eval "api_$(declare -f kube_once)"; FLANNEL='{"Type":"vxlan"}'
  kube_once() { if [[ $* == *net-conf* ]]; then echo "$FLANNEL"; else api_kube_once "$@"; fi; }
  fetch_from() {
    local to=\${2#http://} size=small
    ((\${#3} < 1500)) || size=full
    did ask "$1 \${to%:*} $size"
    [[ ! "$1 \${to%:*} $size" =~ $BROKEN ]] || { echo "\${ERROR:-command terminated with exit code 1}"; return 1; }
  }`;

function prove(nodes, ...given) {
  const show = 'sed "s/^/fault=/" $WORK/faults >&4; report_doubts';
  const { calls, reports } = runOn("settle", CLUSTER, ...given, `read_nodes; prove_network ${nodes}`, show);
  return { calls, reports, asked: calls.filter((call) => call.startsWith("ask")).sort() };
}

describe("a network that works", () => {
  it("takes two requests for each node, and a witness that the run has not touched", () => {
    const { calls, asked, reports } = prove("w1 w2");
    expect(calls.filter((call) => !call.startsWith("ask"))).toEqual(["start w1 w2 cp1", "remove_probes"]);
    expect(asked).toEqual([
      "ask w1 kubernetes.default.svc small",
      "ask w1 w2 full",
      "ask w2 cp1 full",
      "ask w2 kubernetes.default.svc small",
    ]);
    expect(reports).toEqual([]);
  });

  it("starts its pods once flannel is up on a new node", () => {
    const late = "node w1 network_unavailable=; sleep() { did wait; node w1 network_unavailable=False; }";
    expect(prove("w1", late).calls.slice(0, 2)).toEqual(["wait", "start w1 cp1"]);
    expect(prove("w1", late, "DAEMONS=kube-proxy").calls[0]).toBe("start w1 cp1");
  });

  it("is proved also where flannel does not say that it is up", () => {
    expect(prove("w1", "node w1 network_unavailable=").asked).toHaveLength(2);
  });

  it("needs no witness that is down or cordoned", () => {
    expect(prove("w1", "node cp1 ready=Unknown; node w2 cordoned=true").calls[0]).toBe("start w1 w3");
  });

  it("is not proved on a node that waits for the user's pod network", () => {
    expect(prove("w1", "node w1 ready=False").calls).toEqual([]);
  });

  it("is not asked for DNS while CoreDNS waits for the user's stand-in for kube-proxy", () => {
    expect(prove("w1", "DNS=no DAEMONS=").asked).toEqual(["ask w1 cp1 full"]);
  });

  it.each([
    ["a policy may forbid DNS", "BROKEN=svc POLICIES=dns", "Cluster DNS was not proved"],
    ["a policy may forbid the traffic", "BROKEN=full POLICIES=peer", "Traffic between nodes was not proved"],
    ["nothing can be run in the pod", "BROKEN=full ERROR=Forbidden", "no command could be run in its pod: Forbidden"],
  ])("only gets a warning where %s", (_, given, warning) => {
    expect(prove("w1", given).reports).toEqual([expect.stringMatching(new RegExp(`^doubt=.*${warning}`))]);
  });
});

describe("a network that is broken", () => {
  it.each([
    [
      "BROKEN=^w1",
      "cannot reach one on cp1. Probably a firewall or security group drops UDP port 8472 between 192.0.2.21 and 192.0.2.11",
    ],
    [`BROKEN=^w1 FLANNEL='{"Port":4789}'`, "drops UDP port 4789"],
    [`BROKEN=^w1 FLANNEL='{"Type":"host-gw"}'`, "host-gw needs 192.0.2.21 and 192.0.2.11 on one subnet"],
    ["BROKEN=^w1 DAEMONS=kube-proxy", "drops the pod network's traffic"],
    ["BROKEN=full", "with small packets, but not with full-sized ones"],
    ["BROKEN=svc", "gets no answer from cluster DNS. CoreDNS runs on cp1"],
    ["BROKEN=svc DNS=no", "No CoreDNS pod is Ready"],
    ["BROKEN='svc|service'", "See the log of kube-proxy"],
  ])("has one fault, with its cause (%s)", (given, cause) => {
    const { reports, calls } = prove("w1", given);
    expect(reports).toEqual([expect.stringContaining(cause)]);
    expect(reports[0]).toMatch(/^fault=w1 /);
    expect(calls.at(-1)).toBe("remove_probes");
  });

  it("holds the control plane up only for its own nodes, since a pool's cure comes later", () => {
    const alone = `ROLE=control-plane NODES=(cp1) OTHER_OWNER[w1]=pool OTHER_IN_SERVICE[w1]=yes BROKEN='full|svc'`;
    const dnsOn = (node) => `read_dns_pods() { DNS_NODES=${node} DNS_IS_READY=yes; }`;
    const kinds = (...given) => prove("cp1", alone, ...given).reports.map((line) => line.split("=")[0]);
    expect(kinds(dnsOn("w1"))).toEqual(["doubt", "doubt"]);
    expect(kinds(dnsOn("cp1"))).toEqual(["fault", "doubt"]);
    expect(kinds(dnsOn("w1"), "PROBE_SET=status")).toEqual(["fault"]);
  });

  it("names a node on which no pod starts", () => {
    expect(prove("w1", "PHASE=Pending").reports[0]).toContain("fault=w1 a pod does not start there. no sandbox.");
  });
});

it.each(["(Forbidden): violates PodSecurity", "(InternalError): failed calling webhook"])(
  "only warns where admission says %s",
  (answer) => {
    const given = `PROBE_SET=set PAUSE_IMAGE=pause; declare -A PAUSE_OF=(); printing random_hex 1; succeeding delete_probes
    kube_once() { echo "${answer}" >&2; false; }`;
    expect(runOn("settle", given, "start_probes w1 || report_doubts").reports).toEqual([
      expect.stringContaining(answer),
    ]);
  },
);
