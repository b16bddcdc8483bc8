// The flags of the API server, controller manager, scheduler and etcd that the package relies on.

import type { Problem } from "../../../validation/problems";
import { under } from "../../../validation/problems";
import { entriesOf, isMap, UNKNOWN, valueAt } from "../../../validation/values";
import { DEFAULTS } from "../../plan/defaults";
import { valuesOf } from "../../plan/families";
import { argumentMayBe, flagProblems, isFalse, only, type Rule } from "./rules";

const EVERYWHERE = ["0.0.0.0", "::"];

const listsSubnet =
  (argument: "podSubnet" | "serviceSubnet") =>
  (value: string, args: unknown): boolean =>
    argumentMayBe(args, [argument], (subnet = DEFAULTS[argument]) =>
      valuesOf(String(subnet)).every((range) => value.split(",").includes(range)),
    );

const hasOtherPodNetwork = (args: unknown): boolean => argumentMayBe(args, ["podNetwork"], (name) => name === "none");
const hasOneNode = (_: string, args: unknown): boolean =>
  argumentMayBe(args, ["nodes"], (nodes) => !isMap(nodes) || Object.keys(nodes).length < 2);

/** Only a machine knows its address where it is chosen by `nodeSubnet`, or where `host` is a name. */
function mayBeOurEtcd(urls: string, args: unknown): boolean {
  const given = entriesOf(valueAt(args, ["nodes"])).map(
    ([, node]) => valueAt(node, ["nodeIP"]) ?? valueAt(node, ["host"]),
  );
  const isUncertain = given.some((address) => address === UNKNOWN || !/^[\d.]+$/.test(String(address)));
  if (isUncertain || valueAt(args, ["nodeSubnet"]) !== undefined) return true;
  return ["127.0.0.1", "localhost", ...given].some((address) => urls.includes(`//${address}:2379`));
}

function listensForUs(urls: string): boolean {
  const hosts = [...urls.matchAll(/https:\/\/\[?([^/,\]]+)\]?:2379/g)].map(([, host]) => host as string);
  return hosts.some((host) => EVERYWHERE.includes(host)) || (hosts.includes("127.0.0.1") && hosts.length > 1);
}

const port = (number: number): Rule => ({
  names: ["secure-port"],
  works: only(`${number}`),
  otherwise: `but the health checks use port ${number}: remove it`,
});

const answersOnLoopback: Rule = {
  names: ["bind-address"],
  works: only("127.0.0.1", ...EVERYWHERE),
  otherwise: "but the health checks use 127.0.0.1: give 0.0.0.0 to listen on the node's address too",
};

const serviceRange: Rule = {
  names: ["service-cluster-ip-range"],
  works: listsSubnet("serviceSubnet"),
  otherwise: "which the cluster's certificates and DNS would not follow: use serviceSubnet",
};

export const STATIC_POD_RULES: Record<string, Rule[]> = {
  apiServer: [
    {
      names: ["anonymous-auth"],
      // A patch may have replaced the probes.
      works: (value, args) => !isFalse(value) || valueAt(args, ["apiServer", "patch"]) !== undefined,
      otherwise:
        "so the kubelet's probes would be refused, and it would keep killing the API server: give an authentication-config whose anonymous.conditions allow only /livez and /readyz",
    },
    {
      ...port(6443),
      otherwise: "but nodes reach the API server on port 6443: give clients another port in externalEndpoint",
    },
    {
      names: ["bind-address"],
      works: (value) => !/^(127\.|::1$)/.test(value),
      otherwise: "which no other node can reach: remove it",
    },
    {
      names: ["authorization-mode"],
      works: (value) => /AlwaysAllow|ABAC|Webhook/.test(value) || (/Node/.test(value) && /RBAC/.test(value)),
      otherwise: "but kubelets need Node and administrators need RBAC: list both",
    },
    {
      names: ["etcd-servers"],
      works: mayBeOurEtcd,
      otherwise: "but backups and restores use the etcd on the control-plane nodes: remove it",
    },
    serviceRange,
  ],
  controllerManager: [
    port(10257),
    answersOnLoopback,
    serviceRange,
    {
      names: ["cluster-cidr"],
      works: (value, args) => hasOtherPodNetwork(args) || listsSubnet("podSubnet")(value, args),
      otherwise: "which flannel would not follow: use podSubnet",
    },
    {
      names: ["allocate-node-cidrs"],
      works: (value, args) => !isFalse(value) || hasOtherPodNetwork(args),
      otherwise: 'but flannel needs a range for each node: remove it, or set podNetwork to "none"',
    },
  ],
  scheduler: [port(10259), answersOnLoopback],
  etcd: [
    {
      names: ["data-dir"],
      works: only("/var/lib/etcd"),
      otherwise:
        "where etcd would start empty, and restores and wipes would not follow: mount the disk at /var/lib/etcd",
    },
    {
      names: ["wal-dir"],
      works: only("", "/var/lib/etcd/member/wal"),
      otherwise:
        "where etcd would start as a new member, and restores and wipes would not follow: mount the disk at /var/lib/etcd",
    },
    {
      names: ["force-new-cluster"],
      works: isFalse,
      otherwise: "which would drop the other members at every start: use npx pulumi-kubeadm restore",
    },
    {
      names: ["listen-client-urls"],
      works: listensForUs,
      otherwise: "but etcd is asked on port 2379 of both 127.0.0.1 and the node's address: give https://0.0.0.0:2379",
    },
    {
      names: ["name", "initial-cluster", "initial-cluster-state", "initial-advertise-peer-urls"],
      works: hasOneNode,
      otherwise:
        "but each member needs its own, which kubeadm sets: remove it, and choose addresses with nodeIP or nodeSubnet",
    },
  ],
};

export function staticPodFlagProblems(args: unknown): Problem[] {
  return Object.entries(STATIC_POD_RULES).flatMap(([pod, rules]) =>
    under([pod, "extraArgs"], flagProblems(valueAt(args, [pod, "extraArgs"]), rules, args)),
  );
}
