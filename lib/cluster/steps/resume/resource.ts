// A reboot ends the connection of `converge`, so `resume` dials the node once more and returns it to service.

import type { remote } from "@pulumi/command";
import { REBOOT_DIAL_ERROR_LIMIT } from "../../../ssh/login";
import { remoteCommand } from "../../commands/remote";
import type { After, NodeComponent } from "../../component";
import { installedInput } from "../../node/installed-program";
import type { PreparedNode } from "../prepare/resource";
import { resumeProgram } from "./program";

export function resumeStep(component: NodeComponent, node: PreparedNode, { after }: After): remote.Command {
  const target = node.target.apply(({ host, ssh }) => ({
    host,
    ssh: { ...ssh, dialErrorLimit: REBOOT_DIAL_ERROR_LIMIT },
  }));
  const stdin = node.facts.apply((facts) => installedInput(resumeProgram(component.role), node.name, facts));
  return remoteCommand(component, [node.name, "resume"], { target, stdin, after });
}
