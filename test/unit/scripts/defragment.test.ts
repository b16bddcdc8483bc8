import { describe, expect, it } from "vitest";
import { runOn } from "./machine";

const MEMBERS = "joined cp1; members cp1 cp2 cp3; printing df 99999M; recorded take_cluster_turn";
const sized = (size, inUse) => `ETCD_SIZE=$((${size} * MIB)) ETCD_IN_USE=$((${inUse} * MIB))`;

describe("the timer", () => {
  const calls = (...given) => runOn("control-plane", MEMBERS, ...given, "defragment_on_schedule").calls;

  it.each([
    [200, 100, true],
    [199, 100, false],
    [150, 60, false],
    [1500, 1350, true],
    [1500, 1400, false],
  ])("with %i MiB, of which %i are in use, defragments: %s", (size, inUse, does) => {
    expect(calls(sized(size, inUse))).toEqual(does ? ["take_cluster_turn", "etcd defrag"] : []);
  });

  it("spares the cluster while another member is down", () => {
    expect(calls(sized(200, 10), "etcd_member cp3 down")).not.toContain("etcd defrag");
  });
});

describe("the command", () => {
  const calls = (...given) => runOn("cli", MEMBERS, ...given, "step_defragment").calls;

  it("drops no revision of an etcd that has room", () => {
    expect(calls("IS_LAST=yes")).toEqual(["etcd defrag"]);
  });

  it("compacts a full etcd, and disarms its alarm only on the last member", () => {
    const full = `${sized(2048, 10)} ETCD_ALARM=NOSPACE`;
    expect(calls(full, "IS_LAST=no")).toEqual(["etcd compact 500", "etcd defrag"]);
    expect(calls(full, "IS_LAST=yes")).toEqual(["etcd compact 500", "etcd defrag", "etcd disarm"]);
  });
});
