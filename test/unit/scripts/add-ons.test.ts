import { expect, it } from "vitest";
import { runOn } from "./machine";

const ADD_ON = `joined cp1; recorded apply_add_on; ADD_ONS=(extra)
  declare -A ADD_ON_OBJECTS=([extra]='{"kind":"DaemonSet","metadata":{"name":"extra"}}') ADD_ON_DIGEST=() LEDGER=()`;

it.each([
  ["is applied when it is wanted", "1a2b", "", ["apply_add_on extra"]],
  ["is removed when it is no longer wanted", "none", "extra:1a2b", ["delete DaemonSet/extra"]],
  ["is removed when a run that was cut off had begun to apply it", "none", "extra:0", ["delete DaemonSet/extra"]],
  ["is left alone if we never applied it, since it may be the user's", "none", "other-extra:1a2b", []],
  ["is left alone once it has been removed", "none", "extra:none", []],
])("an add-on %s", (_, digest, inLedger, calls) => {
  const given = `ADD_ON_DIGEST[extra]=${digest} LEDGER[add-ons]="${inLedger}"`;
  expect(runOn("settle", ADD_ON, given, "update_add_ons").calls).toEqual(calls);
});
