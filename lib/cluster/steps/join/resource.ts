// `join` makes a machine a member, after clearing away a join that was cut off. On a member it does next to nothing.

import type { local, remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { cleanSsh } from "../../../ssh/login";
import { packageCommand } from "../../commands/from-package";
import { remoteCommand } from "../../commands/remote";
import type { After, NodeComponent } from "../../component";
import type { Membership } from "../../membership/membership";
import { installedInput } from "../../node/installed-program";
import { nodeTarget } from "../../plan/plan";
import type { ClusterOfPool } from "../../worker-pool/inputs";
import type { ClaimStep } from "../claim/resource";
import type { PreparedNode } from "../prepare/resource";
import { CONTROL_PLANE_JOIN } from "./program";
import type { JoinRequest } from "./run";

export function controlPlaneJoinStep(
  component: NodeComponent,
  { name, target, facts }: PreparedNode,
  cluster: {
    clusterId: pulumi.Output<string>;
    apiServers: pulumi.Output<string[]>;
    pki: pulumi.Output<Record<string, string>>;
  },
  { after }: After,
): remote.Command {
  const stdin = pulumi
    .all([facts, pulumi.output(cluster)])
    .apply(([facts, cluster]) => installedInput(CONTROL_PLANE_JOIN, name, { ...facts, ...cluster }));
  return remoteCommand(component, [name, "join"], { target, stdin, after });
}

/** A pool has one for all its workers. It reports nothing that other steps need, and a resource costs 10 KB of state. */
export function poolJoinStep(
  component: NodeComponent,
  { claim, membership, cluster }: { claim: ClaimStep; membership: pulumi.Output<Membership>; cluster: ClusterOfPool },
  { after }: After,
): local.Command {
  const request = pulumi
    .all([membership, cluster.apiServers, cluster.caCertificate])
    .apply(([{ nodes, member }, apiServers, caCertificate]): JoinRequest => {
      const machines = nodes.map(({ plan, facts: { nonce, stamp } }) => {
        return { ...nodeTarget(plan), ssh: cleanSsh(plan.node.ssh), nonce, stamp };
      });
      return { step: "join", machines, clusterId: member.clusterId, apiServers, caCertificate };
    });
  return packageCommand(component, ["join"], { command: { create: "join" }, request, claim, after });
}
