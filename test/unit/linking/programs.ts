// Every bash program of the package, by a name for the tests.

import * as importing from "../../../lib/cli/import/live/programs";
import * as cli from "../../../lib/cli/programs";
import { nodeScripts } from "../../../lib/cluster/node/scripts";
import { timersOf } from "../../../lib/cluster/node/timers";
import { admitProgram } from "../../../lib/cluster/steps/admit/program";
import { CONTROL_PLANE_CONVERGE, WORKER_CONVERGE } from "../../../lib/cluster/steps/converge/program";
import { INIT } from "../../../lib/cluster/steps/init/program";
import { CONTROL_PLANE_JOIN, WORKER_JOIN } from "../../../lib/cluster/steps/join/program";
import * as keys from "../../../lib/cluster/steps/keys/program";
import { NETWORK } from "../../../lib/cluster/steps/network/program";
import { prepareProgram } from "../../../lib/cluster/steps/prepare/program";
import { removeProgram, replaceProgram } from "../../../lib/cluster/steps/release/program";
import { resumeProgram } from "../../../lib/cluster/steps/resume/program";
import { HOLD_POOL_CLAIM, RETIRE } from "../../../lib/cluster/steps/retire/program";
import { HOLD_CLAIM } from "../../../lib/cluster/steps/roster/program";
import { SETTLE } from "../../../lib/cluster/steps/settle/program";
import { WIPE } from "../../../lib/cluster/wipe/program";
import { controlPlaneNode, workerNode } from "../render/plans";

const ROLES = ["worker", "control-plane"];
const perRole = (step, programOf) => Object.fromEntries(ROLES.map((role) => [`${step} of a ${role}`, programOf(role)]));

const programsIn = (exported, whose) =>
  Object.fromEntries(Object.entries(exported).flatMap(([name, one]) => (one.entry ? [[`${whose} ${name}`, one]] : [])));

function timerPrograms(role) {
  const plan = role === "worker" ? workerNode() : controlPlaneNode({ etcdBackup: {} });
  const timer = ({ entry }) => ({
    entry,
    scripts: nodeScripts(role),
    variables: {},
    readsNodeSettings: true,
    answer: {},
  });
  return timersOf(plan).map((one) => [`the timer ${one.name} of a ${role}`, timer(one)]);
}

/** keepalived's helper has these functions and values alone. */
const helperPrograms = ["serves_virtual_ip", "is_in_service", "drop_virtual_ip"].map((entry) => {
  const variables = entry === "drop_virtual_ip" ? { VIRTUAL_IP_DEVICE: () => "" } : {};
  const program = { entry, scripts: ["cluster/virtual-ip/helper"], variables, readsNodeSettings: true, answer: {} };
  return [`keepalived's ${entry}`, program];
});

export const PROGRAMS = {
  ...Object.fromEntries(helperPrograms),
  ...perRole("prepare", prepareProgram),
  init: INIT,
  ...perRole("admit", admitProgram),
  ...perRole("replace", replaceProgram),
  "join of a worker": WORKER_JOIN,
  "join of a control-plane": CONTROL_PLANE_JOIN,
  "converge of a worker": WORKER_CONVERGE,
  "converge of a control-plane": CONTROL_PLANE_CONVERGE,
  ...perRole("resume", resumeProgram),
  network: NETWORK,
  ...perRole("following new keys", keys.followProgram),
  ...programsIn(keys, "keys'"),
  ...perRole("settle", (role) => SETTLE[role]),
  ...perRole("remove", removeProgram),
  "a roster's claim": HOLD_CLAIM,
  "a pool's claim": HOLD_POOL_CLAIM,
  retire: RETIRE,
  wipe: WIPE,
  ...Object.fromEntries(ROLES.flatMap(timerPrograms)),
  ...programsIn(cli, "the command's"),
  ...programsIn(importing, "an import's"),
};
