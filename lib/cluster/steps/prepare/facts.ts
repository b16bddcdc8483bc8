import { byName } from "../../plan/lanes";
import { decompress, Report } from "../../shell/variables";

export type MachineState = "blank" | "initializing" | "joining" | "member" | "evicted";

/** What `prepare` found on a machine when it last ran, which may be long ago. */
export interface Facts {
  nonce: string;
  stamp: string;
  /** By the machine's clock, in RFC 3339. The oldest facts in state have none. */
  preparedAt?: string;
  state: MachineState;
  nodeIP: string;
  /** Of the interface that has `nodeIP`. The oldest facts in state have none. */
  mtu?: string;
  pauseImage: string;
  /** The identity of the cluster that it has joined. */
  cluster?: string;
  /** Its API server was ready. */
  serving: boolean;
  /** What was staged for it takes a drain. */
  drainDue: boolean;
  /** Secret. The token with which a worker will join. */
  token?: string;
  /** On a node that is yet to be adopted: its settings, by the names that scripts/node/adoption.sh gives them. */
  found?: Record<string, string>;
}

export type FactsByName = Record<string, Facts>;

export function parseFacts(stdout: string): Facts {
  const report = new Report(stdout);
  const found = report.all("found").map((line) => line.split(" "));
  return {
    nonce: report.one("nonce"),
    stamp: report.one("stamp"),
    preparedAt: report.all("preparedAt")[0],
    state: report.one("state") as MachineState,
    nodeIP: report.one("nodeIP"),
    mtu: report.all("mtu")[0],
    pauseImage: report.one("pauseImage"),
    cluster: report.all("cluster")[0],
    serving: report.all("serving").length > 0,
    drainDue: report.one("drainDue") === "yes",
    token: report.all("token")[0],
    found:
      found.length > 0 ? Object.fromEntries(found.map(([name, text = ""]) => [name, decompress(text)])) : undefined,
  };
}

function firstWhere(facts: FactsByName, tests: ((facts: Facts) => boolean)[]): string | undefined {
  const names = byName(Object.keys(facts));
  return tests.flatMap((test) => names.filter((name) => test(facts[name] as Facts)))[0];
}

/**
 * Where `init` runs. Any trace of a cluster comes before a blank machine, because only on a blank one
 * does the step make a new cluster: elsewhere it reports the old one, finishes it, or refuses.
 */
export function initTarget(facts: FactsByName): string {
  const states: MachineState[] = ["member", "evicted", "joining", "initializing", "blank"];
  return firstWhere(facts, [
    (node) => node.serving,
    ...states.map((state) => (node: Facts) => node.state === state),
  ]) as string;
}

/** A member of the cluster that `init` recorded, if one is listed. The machine that ran `init` still says "blank". */
export function memberTarget(facts: FactsByName, init: { cluster: string; nonce: string }): string | undefined {
  const isMember = (node: Facts): boolean => node.state === "member" && node.cluster === init.cluster;
  return firstWhere(facts, [
    (node) => isMember(node) && node.serving,
    (node) => node.nonce === init.nonce && (node.state === "blank" || node.state === "initializing"),
    isMember,
  ]);
}

/** Entries that turned out to be one machine, or to have one address. */
export function twinProblems(facts: FactsByName): string[] {
  const seen = new Map<string, string>();
  return byName(Object.keys(facts)).flatMap((name) => {
    const { nonce, nodeIP } = facts[name] as Facts;
    const [sameMachine, sameAddress] = [seen.get(nonce), seen.get(nodeIP)];
    seen.set(nonce, name).set(nodeIP, name);
    if (sameMachine) {
      return `${sameMachine} and ${name} are one machine, or one is a copy of the other's disk. List each machine once; wipe a copy with npx pulumi-kubeadm reset.`;
    }
    return sameAddress
      ? `${sameAddress} and ${name} both have the address ${nodeIP}. Set nodeSubnet or nodeIP to the network that they share.`
      : [];
  });
}
