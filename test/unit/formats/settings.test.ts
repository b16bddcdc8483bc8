// The settings that version 0.1.0 left in a node's node.sh, as the companion command takes them.
import { expect, it } from "vitest";
import { shell } from "../scripts/shell";
import { fixture } from "./fixtures";

const LOAD = `printf %s "$1" >node.sh; before=$(declare -f); eval "$(stored_settings node.sh)"; require_known_settings`;
const loaded = (text, code) => shell("records/node-settings").attempt(`${LOAD}\n${code}`, text);

it.each([
  ["worker", "w1 192.0.2.21 1.36.8 90 NumCPU Mem"],
  ["control-plane", "cp1 192.0.2.11 1.37.3 600"],
])("a %s node's stored settings come back", (role, expected) => {
  const code = `echo $ROLE $NODE_NAME $NODE_IP $KUBELET_VERSION $DRAIN_TIMEOUT "\${IGNORED[@]}"
    base64 -d <<<"\${PULL_AUTH[registry.example.com:5000]}"`;
  const stdout = `${role} ${expected}\nrobot$cluster:it's a "throwaway"`;
  expect(loaded(fixture(`node-${role}.sh.txt`), code)).toMatchObject({ status: 0, stdout });
});

it.each(["worker", "control-plane"])("a %s node's stored settings are taken whole, and none of its code", (role) => {
  const text = fixture(`node-${role}.sh.txt`);
  const names = [...text.matchAll(/^declare \S+ (\w+)=/gm)].map(([, name]) => name);
  const { status, stderr } = loaded(text, `declare -p ${names.join(" ")}; [[ $(declare -f) == "$before" ]]`);
  expect([status, stderr]).toEqual([0, ""]);
});

it.each([
  [1, { status: 0, stdout: "went on\n" }],
  [2, { status: 1, stdout: "", stderr: expect.stringMatching(/^w1: its settings have format 2.*Update the package/) }],
])("stored settings that name the format %i are read only if it is known", (format, expected) => {
  const text = fixture("node-worker.sh.txt").replace("declare -- ROLE=", `declare -- SETTINGS_FORMAT="${format}"\n$&`);
  expect(loaded(text, "echo went on")).toMatchObject(expected);
});
