// A stage is unapplied from its `prepare` until a later step has put it in place, and `status` reports that.
import { describe, expect, it } from "vitest";
import { attemptOn, runOn } from "./machine";

const PREPARED = `joined w1; use_stage $STATE/stages/w1/new; file $STAGE/node.sh; succeeding find; publish_stage; unset -f find
  use_stage; STAMP=new MAINTENANCE_REVISION=""; file $STATE/installed old`;
const CONVERGE = `succeeding begin_on_node update_quiet_groups pods_would_suffer drain_self update_group update_containerd
  succeeding start_endpoint upgrade_kubelet start_timers maintain return_to_service
  succeeding role_plan role_update role_note_installed; failing role_leaves_it_to_join`;
const STATUS = "succeeding report_node report_drift report_certificates report_site; step_status";

describe("the last run", () => {
  const unfinished = (...code) => runOn("cli", PREPARED, CONVERGE, ...code, STATUS).reports.includes("unapplied=yes");

  it("is unfinished once a stage is published", () => {
    expect(unfinished()).toBe(true);
  });

  it.each(["step_converge", "become_member"])("is finished after %s", (step) => {
    expect(unfinished(step)).toBe(false);
  });

  it("is finished when maintenance ends the step with a reboot", () => {
    expect(unfinished("maintain() { exit 0; }; (step_converge)")).toBe(false);
  });

  it("stays unfinished when a restart is rolled back", () => {
    const { reports } = attemptOn(
      "cli",
      PREPARED,
      CONVERGE,
      `upgrade_kubelet() { exit 1; }; (step_converge) || true`,
      STATUS,
    );
    expect(reports).toContain("unapplied=yes");
  });

  it("counts as finished on a node whose package kept no note of it", () => {
    expect(runOn("cli", "joined w1; file $STATE/staged/w1/node.sh", STATUS).reports).not.toContain("unapplied=yes");
  });
});
