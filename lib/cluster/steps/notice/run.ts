import type { Target } from "../../../ssh/target";
import { dropNote, leaveNote } from "../../local/notes";
import type { KeptScripts } from "../../shell/program";
import { clusterGoesWith, clusterLivesOn, PROTECTED_CLUSTER } from "../../wipe/cluster-fate";

export interface NoticeRequest {
  step: "notice";
  /** The pool's claim. */
  claim: string;
  controlPlane: { claim: string; clusterId: string; members: Record<string, Target>; isProtected?: boolean };
  remote: KeptScripts;
}

/** `retire` is deleted next, and takes the note back unless Pulumi skips it because the control plane goes too. */
export async function giveNotice({ claim, controlPlane, remote }: NoticeRequest): Promise<void> {
  dropNote(clusterGoesWith(claim));
  if (controlPlane.isProtected) return leaveNote(clusterGoesWith(claim), PROTECTED_CLUSTER);
  if (await clusterLivesOn(controlPlane.members, remote, { claim: controlPlane.claim })) return;
  leaveNote(clusterGoesWith(claim), controlPlane.clusterId);
}
