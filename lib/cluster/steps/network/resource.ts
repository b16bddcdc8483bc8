// `network` starts a new cluster's kube-proxy and pod network, so that each node is Ready soon after it has joined.

import type { remote } from "@pulumi/command";
import { remoteCommand } from "../../commands/remote";
import type { After, NodeComponent } from "../../component";
import type { OnMember } from "../../membership/outputs";
import { packedInput } from "../../shell/scripts";
import { NETWORK } from "./program";

export function networkStep(
  component: NodeComponent,
  { member, membership }: OnMember,
  { after }: After,
): remote.Command {
  const stdin = membership.apply((known) => packedInput(NETWORK, known.member.name, known));
  return remoteCommand(component, ["network"], { target: member, stdin, after, runsOnce: true });
}
