// Follows a page of the manual as a reader does, so that the page cannot drift from what works.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, start, succeeded } from "./process";

/** A page's fenced blocks, in order. */
export function blocksOf(page) {
  const blocks = readFileSync(join(checkout, page), "utf8").matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...blocks].map(([, language, text]) => ({ language, text }));
}

export const commandsOf = (text) => text.replaceAll("\\\n", "").split("\n").filter(Boolean);

/**
 * A terminal in `folder`, which remembers each `cd` and `export`. It answers yes where Pulumi would ask.
 * npm runs on the host, since the lab has no registry. All else runs in the lab, with `setup` before it.
 */
export function terminal(lab, folder, setup = "") {
  const remembered = [];
  return async (command) => {
    const script = [...remembered, command].join("\n");
    const inLab = `export PULUMI_SKIP_CONFIRMATIONS=true\n${setup}\n${script}`;
    const started = command.startsWith("npm ")
      ? start("bash", ["-ec", script], { cwd: folder })
      : lab.spawn(["bash", "-ec", inLab], { cwd: folder });
    const { output } = await succeeded(started);
    if (/^(cd|export) /.test(command)) remembered.push(command);
    return output.replace(/^lab: .*\n/gm, "");
  };
}
