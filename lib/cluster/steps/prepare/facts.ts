import { decompress } from "../../../text/decode";
import { sortedNames } from "../../plan/lanes";
import type { Answer } from "../../shell/answer";
import { converted, optionalText, requiredText, rowsOf, yesOrNo } from "../../shell/answer";

export type MachineState = "blank" | "initializing" | "joining" | "member" | "evicted";

/** What `prepare` found on a machine when it last ran, which may be long ago. */
export const FACTS = {
  /** Random. It is in the machine's marker, and tells the machine from any other that had its name or address. */
  nonce: requiredText,
  /** Random, and new with each run of `prepare`. The later steps run again when it changes. */
  stamp: requiredText,
  /** By the machine's clock, in RFC 3339. The oldest facts in state have none. */
  preparedAt: optionalText,
  state: converted(requiredText, (word) => word as MachineState),
  nodeIP: requiredText,
  /** In a dual-stack cluster. */
  nodeIPv6: optionalText,
  /** Of the interface that has `nodeIP`. The oldest facts in state have none. */
  mtu: optionalText,
  pauseImage: requiredText,
  /** The identity of the cluster that it has joined. */
  cluster: optionalText,
  /** "ours" where it was already set up for the component's virtual IP, and "taken" where another machine had that. */
  virtualIP: optionalText,
  /** Its API server was ready. */
  serving: yesOrNo,
  /** It has a record of the cluster's keys, which a run that was cut off may have given to no other member. */
  hasKeyRecord: yesOrNo,
  /** What was staged for it takes a drain. */
  drainDue: converted(requiredText, (word) => word === "yes"),
  /** Secret. The token with which a worker will join. */
  token: optionalText,
  /** On a node that is yet to be adopted: its settings, by the names that adoption.sh gives them. */
  found: converted(rowsOf("name", "packed"), (rows): Record<string, string> | undefined => {
    if (rows.length === 0) return undefined;
    return Object.fromEntries(rows.map(({ name, packed }) => [name, decompress(packed)]));
  }),
};

export type Facts = Answer<typeof FACTS>;
export type FactsByName = Record<string, Facts>;

/** Entries that turned out to be one machine, or to have one address. */
export function twinProblems(facts: FactsByName): string[] {
  const seen = new Map<string, string>();
  return sortedNames(Object.keys(facts)).flatMap((name) => {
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
