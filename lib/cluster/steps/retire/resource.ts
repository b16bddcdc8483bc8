// When a pool's `retire` is deleted, a control-plane member drains and removes the pool's Nodes.

import type { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { asStateRequest, stateCommand } from "../../commands/from-state";
import type { After, NodeComponent } from "../../component";
import { drainSettings } from "../../plan/plan";
import { keptScripts } from "../../shell/scripts";
import type { ClusterOfPool } from "../../worker-pool/inputs";
import type { ClaimStep } from "../claim/resource";
import { RETIRE } from "./program";
import type { RetireRequest } from "./run";

/** It must exist before anything joins, so that a pool whose first run failed is still taken out of the cluster. */
export function retireStep(
  component: NodeComponent,
  claim: ClaimStep,
  cluster: ClusterOfPool,
  { after }: After,
): local.Command {
  const request = pulumi
    .all([claim.ownership, cluster.members, cluster.controlPlaneClaim, component.plan])
    .apply(([ownership, members, deletedWith, plan]): RetireRequest => {
      const nodeCount = component.nodePlans.size;
      const drain = drainSettings(plan);
      return { step: "retire", ...ownership, members, deletedWith, drain, nodeCount, remote: keptScripts(RETIRE) };
    });
  return stateCommand(component, "retire", {
    phases: ["create", "update", "delete"],
    ...asStateRequest(request),
    after,
    deletedWith: cluster.controlPlane,
  });
}
