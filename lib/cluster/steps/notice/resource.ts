// A pool's `notice` does nothing until it is deleted. Then it tells the pool's roster whether the whole cluster goes.

import type { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { asStateRequest, stateCommand } from "../../commands/from-state";
import type { After, NodeComponent } from "../../component";
import { keptScripts } from "../../shell/scripts";
import { WIPE } from "../../wipe/program";
import type { ClusterOfPool } from "../../worker-pool/inputs";
import type { ClaimStep } from "../claim/resource";
import type { NoticeRequest } from "./run";

export function noticeStep(
  component: NodeComponent,
  claim: ClaimStep,
  { clusterId, members, controlPlaneClaim, isProtected }: ClusterOfPool,
  { after }: After,
): local.Command {
  const request = pulumi
    .all([claim.ownership, controlPlaneClaim, clusterId, members])
    .apply(([{ claim }, controlPlaneClaim, clusterId, members]): NoticeRequest => {
      const controlPlane = {
        claim: controlPlaneClaim as string,
        clusterId,
        members,
        isProtected: isProtected() || undefined,
      };
      return { step: "notice", claim, controlPlane, remote: keptScripts(WIPE) };
    });
  return stateCommand(component, "notice", { phases: ["delete"], ...asStateRequest(request), after });
}
