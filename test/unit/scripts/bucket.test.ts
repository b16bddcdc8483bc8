import { expect, it } from "vitest";
import { BUCKET } from "./fakes/bucket";
import { attemptOn } from "./machine";

const sent = (day, node = "cp1", cluster = "ours") => `${cluster}/${node}/203001${day}T000000Z-scheduled.tar.gz.age`;
const NEW = sent("02");

/** What the bucket holds after a backup has been sent to one that had these. */
function after(objects, ...code) {
  const given = objects.map((name) => `file store/${name}`);
  const listing = "trap \"find store -type f -printf '%P\\n' | sort\" EXIT";
  return attemptOn("control-plane", BUCKET, ...given, ...code, listing, "send_to_bucket").stdout.split("\n");
}

it("prunes only this node's own backups of this cluster", () => {
  const others = [sent("01", "cp2"), sent("01", "cp1", "theirs"), `${sent("01")}.mine`];
  expect(after([sent("01"), ...others])).toEqual([NEW, ...others].sort());
});

it("keeps the new one where the clock has gone back", () => expect(after([sent("03")])).toEqual([NEW, sent("03")]));

it("prunes nothing, and leaves no damaged object, where the new one does not read back", () => {
  expect(after([sent("01")], "printing store_cat other")).toEqual([sent("01")]);
});

it("runs afterSnapshot also where the bucket fails", () => {
  const given =
    "TIMERS=() KEPT_BACKUPS=1; succeeding take_backup; failing store_copyto; recorded run_after_snapshot; trap '\"$UNDO\"' EXIT";
  expect(attemptOn("control-plane", BUCKET, given, "back_up_on_schedule")).toMatchObject({
    status: 1,
    calls: ["run_after_snapshot"],
  });
});
