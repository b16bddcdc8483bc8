// Values that both the TypeScript and the bash need, and that must stay equal.

import { expect, it } from "vitest";
import { CLOCK_TOLERANCE_SECONDS } from "../../../lib/cli/agreement";
import { CONFIG, PROGRAMS, STATE } from "../../../lib/cluster/node/files";
import { FLANNEL } from "../../../lib/cluster/pod-network/flannel";
import { sourceOf } from "../linking/syntax";

it.each([
  ["cluster/shell/base", { STATE, CONFIG, PROGRAMS }],
  ["cluster/steps/prepare/site-checks", { CLOCK_TOLERANCE: CLOCK_TOLERANCE_SECONDS }],
  ["cluster/pod-network/daemons", { FLANNEL_DAEMON: FLANNEL.daemonSet }],
])("%s has the values of the TypeScript", (script, values) => {
  const lines = Object.entries(values).map(([name, value]) => `${name}=${value}`);
  expect(sourceOf(script).split("\n")).toEqual(expect.arrayContaining(lines));
});
