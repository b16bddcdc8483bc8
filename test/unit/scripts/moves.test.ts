import fc from "fast-check";
import * as ipaddr from "ipaddr.js";
import { describe, expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { apiVariables } from "../../../lib/cluster/add-ons/objects";
import { nodeRanges } from "../../../lib/cluster/moves/variables";
import { kubeadmFiles } from "../../../lib/cluster/node/kubeadm";
import { quote } from "../../../lib/text/shell-quote";
import { controlPlaneNode } from "../render/plans";
import { CONTROL_PLANE } from "./fakes/control-plane";
import { holdsOn, runOn } from "./machine";

const RECORD = `read_move; echo "\${MOVE[kind]:-}|\${MOVE[to]:-}|\${MOVE[from]:-}|\${MOVE[daemons]:-}"`;
const ENDPOINTS = `read_progress; for n in $(nodes_where true); do echo -n "$n=\${ENDPOINT_OF[$n]} "; done`;
const lastLine = ({ stdout }) => stdout.split("\n").at(-1).trim();

describe("admit", () => {
  const admitted = (given, shown) =>
    lastLine(runOn("control-plane admit", CONTROL_PLANE, given, "check_and_plan; record_moves", shown));

  it.each([
    ["no move for an endpoint that kubeadm has without its port", "", "|||"],
    ["a move", "API_ENDPOINT=lb:443", "endpoint|lb:443|api:6443|api:6443"],
    [
      "a move that is undone",
      "moving kind endpoint to lb:443 from api:6443 daemons api:6443",
      "endpoint|api:6443|lb:443|api:6443",
    ],
    ["a third endpoint", "moving kind endpoint to b:1 from a:1 daemons a:1", "endpoint|api:6443|b:1 a:1|a:1"],
    [
      "the names of finished moves",
      "moving to api:6443 from a:1; API_ENDPOINT=b:1",
      "endpoint|b:1|api:6443 a:1|api:6443",
    ],
  ])("records %s", (_, given, record) => {
    expect(admitted(given, RECORD)).toBe(record);
  });

  it("forgets the Nodes' ranges when IPv6 is called off", () => {
    expect(admitted("moving kind ipv6 planned yes range.cp1 fd00:a:0:ff::/64", "cat $API/move")).toBe("format 1");
  });

  it("marks every Node with the old endpoint only when a move begins", () => {
    expect(admitted("API_ENDPOINT=lb:443", ENDPOINTS)).toBe("cp1=api:6443 cp2=api:6443 cp3=api:6443");
    expect(admitted("moving kind endpoint to b:1 daemons a:1; node cp2 endpoint=b:1", ENDPOINTS)).toBe(
      "cp1= cp2=b:1 cp3=",
    );
  });
});

describe("settle, while the endpoint moves,", () => {
  const POOL = `joined cp1; ROLE=worker; members w1; node w2 endpoint=old:6443; node cp1 endpoint=api:6443; DAEMONS=""; succeeding curl
    moving kind endpoint to api:6443 from old:6443 daemons old:6443 planned yes`;
  const settled = (given) => runOn("pool settle", POOL, given, "advance_endpoint_move", RECORD);

  it.each([
    ["another stack's", "OTHER_OWNER[w2]=gpu", 'w2 follows with pulumi up on "gpu"'],
    ["an offline one", "entry w2; offline w2", "w2 is offline"],
    ["a leaving", "entry w2", "w2 is about to be removed"],
    ["this program's", "OTHER_OWNER[w2]=gpu OTHER_CLAIMS[w2]=a@b", "w2 follows later in this run"],
    ["a stranger's", "", "w2 is not ours"],
  ])("keeps the daemons on the old one for %s node, and says so", (_, given, says) => {
    const outcome = settled(given);
    expect([lastLine(outcome), outcome.reports]).toEqual([
      "endpoint|api:6443|old:6443|old:6443",
      [expect.stringContaining(says)],
    ]);
  });

  it("moves the daemons at once only if the old one is lost to its nodes too", () => {
    expect(lastLine(settled("failing curl"))).toBe("endpoint|api:6443|old:6443|old:6443");
    expect(lastLine(settled("failing curl; node w2 ready=Unknown"))).toBe("endpoint|api:6443|old:6443|api:6443");
  });

  it("ends the move with the last node", () => {
    expect(lastLine(settled("node w2 endpoint=api:6443"))).toBe("|api:6443|old:6443|");
  });

  it.each([
    ["lb.example.com", 443, "lb.example.com:443"],
    ["fd00::1", 6443, "[fd00::1]:6443"],
  ])("finds %s in the daemons' objects", (apiHost, apiPort, endpoint) => {
    expect(`[${runOn("settle", `api_variables '${endpoint}'`).stdout}]`).toBe(
      JSON.stringify(apiVariables({ apiHost, apiPort })),
    );
  });
});

it.each([[[]], [["api.example.com"]]])("keeps former endpoints in the certificate beside the names %j", (certSANs) => {
  const { text } = kubeadmFiles(
    controlPlaneNode({ certSANs, clusterConfiguration: { etcd: { local: { serverCertSANs: ["etcd"] } } } }),
  ).at(-1);
  const given = `STAGE=$ROOT/stage; file $STAGE/kubeadm$CONFIG/kubeadm.yaml ${quote(text)}; moving from 'old:6443 [fd00::1]:443'`;
  const [before, after] = [text, runOn("control-plane", given, "include_former_names; cat $KUBEADM_CONFIG").stdout].map(
    (yaml) => parseAllDocuments(yaml).map((document) => document.toJS()),
  );
  before[0].apiServer.certSANs.unshift("old", "fd00::1");
  expect(after).toEqual(before);
});

it("gives Nodes IPv6 ranges that are free, inside the cluster's, and spelled as Kubernetes spells them", () => {
  const group = fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 0xffff }));
  const cluster = fc.tuple(group, group, group, fc.integer({ min: 48, max: 61 })).map(([b, c, d, bits]) => {
    const network = ipaddr.IPv6.networkAddressFromCIDR(`${new ipaddr.IPv6([0xfd00, b, c, d, 0, 0, 0, 0])}/${bits}`);
    return `${network.toRFC5952String()}/${bits}`;
  });
  const holds = (range) => {
    const { prefix, first, last } = nodeRanges(controlPlaneNode({ podSubnet: `10.244.0.0/16,${range}` }));
    const [taken, kept] = [last, last - 1].map((index) => `${prefix}:${index.toString(16)}::/64`);
    const given = `IPV6_PREFIX=${prefix} IPV6_FIRST=${first} IPV6_LAST=${last} PLANNED=(); moving range.w3 ${kept}
      for n in w1 w2 w3; do node $n ranges=10.244.1.0/24; done; node w4 'ranges=10.244.4.0/24 ${taken}'; read_progress`;
    const ranges = runOn("settle", given, `assign_ipv6_ranges; echo "\${PLANNED[*]}"`).stdout.match(/\S+\/64/g);
    expect([new Set([...ranges, taken]).size, ranges[2]]).toEqual([4, kept]);
    for (const one of ranges) {
      const [network] = ipaddr.IPv6.parseCIDR(one);
      expect([network.match(ipaddr.IPv6.parseCIDR(range)), `${network.toRFC5952String()}/64`]).toEqual([true, one]);
    }
  };
  fc.assert(fc.property(cluster, holds), { seed: 24, numRuns: 15 });
});

it.each([
  ["while its node is moving", "set_pending endpoint", true],
  ["while the cluster is moving", "printing kube_once api:6443", true],
  ["while the API does not say", "failing kube_once", true],
  ["while something is connected to it", "printing ss ESTAB", true],
  ["no longer after that", "", false],
])("a former loopback proxy is needed %s", (_, given, isNeeded) => {
  expect(holdsOn("worker", "joined w1; succeeding kube_once ss", given, "loopback_is_still_needed")).toBe(isNeeded);
});

it.each([
  ["old:6443", true],
  ["api:6443", false],
  ["", false],
])('an adopted node that is marked "%s" has to move: %s', (note, moves) => {
  expect(holdsOn("worker", `joined w1; node w1 endpoint=${note}; catch_up_with_move`, "is_pending endpoint")).toBe(
    moves,
  );
});

it("has kube-proxy applied again after a restore from before a move", () => {
  const ledger = (endpoint) =>
    runOn(
      "cli",
      `KUBE_PROXY_USES=${endpoint} LEDGER[add-ons]=kube-proxy:1a`,
      "forget_kube_proxy_of_former_endpoint; declare -p LEDGER",
    ).stdout;
  expect(["old:6443", "api:6443"].map((endpoint) => ledger(endpoint).includes("kube-proxy:1a"))).toEqual([false, true]);
});
