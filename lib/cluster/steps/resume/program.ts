import type { Preparation } from "../../node/installed-program";
import { nodeScripts } from "../../node/scripts";
import type { Role } from "../../plan/plan";
import type { ShellProgram } from "../../shell/program";

export function resumeProgram(role: Role): ShellProgram<Preparation> {
  return {
    entry: "step_resume",
    scripts: nodeScripts(role),
    variables: { NONCE: ({ nonce }) => nonce },
    readsNodeSettings: true,
    rerunOn: ({ stamp }) => [stamp],
    answer: {},
  };
}
