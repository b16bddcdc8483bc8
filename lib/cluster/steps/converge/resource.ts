// `converge` applies to a member what `prepare` has staged: drains, restarts, upgrades and maintenance.

import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { remoteCommand } from "../../commands/remote";
import type { After, NodeComponent } from "../../component";
import { installedInput } from "../../node/installed-program";
import type { PreparedNode } from "../prepare/resource";
import { CONTROL_PLANE_CONVERGE, WORKER_CONVERGE } from "./program";

export function controlPlaneConvergeStep(
  component: NodeComponent,
  { name, target, facts }: PreparedNode,
  apiServers: pulumi.Output<string[]>,
  { after }: After,
): remote.Command {
  const listed = component.nodePlans.size;
  const stdin = pulumi
    .all([facts, apiServers])
    .apply(([facts, apiServers]) => installedInput(CONTROL_PLANE_CONVERGE, name, { ...facts, listed, apiServers }));
  return remoteCommand(component, [name, "converge"], { target, stdin, after });
}

export function workerConvergeStep(
  component: NodeComponent,
  { name, target, facts }: PreparedNode,
  { after }: After,
): remote.Command {
  const stdin = facts.apply((known) => installedInput(WORKER_CONVERGE, name, known));
  return remoteCommand(component, [name, "converge"], { target, stdin, after });
}
