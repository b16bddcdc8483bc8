import { chownSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { shell } from "./shell";

/** A machine with one group, whose files are in one folder. Each call is a new bash, as each step is. */
function machine(existing = {}) {
  const { folder, run, attempt, holds } = shell("node/file-groups");
  const etc = join(folder, "etc");
  mkdirSync(etc);
  for (const [name, text] of Object.entries(existing)) writeFileSync(join(etc, name), text, { mode: 0o600 });
  const stage = (files, mode = "644") => {
    run('rm -rf "$STAGE"');
    for (const [name, text] of Object.entries(files))
      run('printf %s "$2" | stage g "$1" "$3"', join(etc, name), text, mode);
  };
  return {
    etc,
    run,
    attempt,
    stage,
    install(files, mode?) {
      stage(files, mode);
      run("update_group g");
    },
    differs: () => holds("differs", "g"),
    files: () => Object.fromEntries(readdirSync(etc).map((name) => [name, readFileSync(join(etc, name), "utf8")])),
    mode: (name) => (lstatSync(join(etc, name)).mode & 0o777).toString(8),
  };
}

it("changes nothing until a group is applied, and is pending until it is committed", () => {
  const m = machine();
  m.stage({ a: "1", "with space": "2" }, "640");
  expect([m.files(), m.differs()]).toEqual([{}, true]);
  m.run("apply_group g");
  expect([m.files(), m.mode("a"), m.differs()]).toEqual([{ a: "1", "with space": "2" }, "640", true]);
  m.run("commit_group g");
  expect(m.differs()).toBe(false);
});

it("runs the group's command only after a change of text or mode, by us or by hand", () => {
  const m = machine();
  const update = () => m.run("update_group g echo restarted");
  m.stage({ a: "1" });
  expect([update(), update()]).toEqual(["restarted", ""]);
  m.stage({ a: "1" }, "600");
  expect([update(), update(), m.mode("a")]).toEqual(["restarted", "", "600"]);
  writeFileSync(join(m.etc, "a"), "by hand");
  expect([update(), m.files()]).toEqual(["restarted", { a: "1" }]);
});

it("runs the command again if it failed, though the files are in place", () => {
  const m = machine();
  m.stage({ a: "1" });
  expect(m.attempt("update_group g false").status).toBe(1);
  expect(m.files()).toEqual({ a: "1" });
  expect(m.run("update_group g echo restarted")).toBe("restarted");
});

it("removes a file that is no longer staged, and leaves others' files alone", () => {
  const m = machine({ theirs: "0" });
  m.install({ a: "1", b: "2" });
  m.install({ a: "1" });
  expect([m.files(), m.differs()]).toEqual([{ a: "1", theirs: "0" }, false]);
});

it("gives back a file that was there before, however often it has changed since", () => {
  const m = machine({ a: "theirs" });
  m.install({ a: "1" });
  m.install({ a: "2" });
  expect([m.files(), m.mode("a")]).toEqual([{ a: "2" }, "644"]);
  m.install({});
  expect([m.files(), m.mode("a"), m.differs()]).toEqual([{ a: "theirs" }, "600", false]);
});

it.runIf(process.getuid() === 0).each([
  ["it is no longer staged", "commit_group g; rm -r $STAGE; update_group g"],
  ["the change is rolled back", "roll_back_group g"],
])("gives a file back to its owner and group when %s", (_, code) => {
  const m = machine({ a: "theirs" });
  const owner = () => m.run('stat -c %u:%g "$1"', join(m.etc, "a"));
  chownSync(join(m.etc, "a"), 1234, 5678);
  m.stage({ a: "1" });
  m.run("apply_group g");
  expect(owner()).toBe("0:0");
  m.run(code);
  expect([m.files(), owner()]).toEqual([{ a: "theirs" }, "1234:5678"]);
});

it("rolls back what was changed, removed, added and taken over", () => {
  const m = machine({ taken: "theirs" });
  m.install({ changed: "1", removed: "1" });
  m.stage({ changed: "2", added: "2", taken: "2" });
  m.run("apply_group g");
  expect(m.files()).toEqual({ changed: "2", added: "2", taken: "2" });
  m.run("roll_back_group g");
  expect(m.files()).toEqual({ changed: "1", removed: "1", taken: "theirs" });
  m.stage({ changed: "1", removed: "1" });
  expect(m.differs()).toBe(false);
});

it("rolls back to the last commit, past runs that were cut off", () => {
  const m = machine();
  m.install({ a: "good" });
  for (const files of [{ a: "bad", b: "bad" }, { a: "worse" }]) {
    m.stage(files);
    m.run("apply_group g");
  }
  m.run("roll_back_group g");
  expect(m.files()).toEqual({ a: "good" });
});

it("does not roll back what was committed", () => {
  const m = machine();
  m.install({ a: "1" });
  m.install({ a: "2" });
  m.run("roll_back_group g");
  expect(m.files()).toEqual({ a: "2" });
});

it("moves a link, and moves it back", () => {
  const m = machine();
  const link = join(m.etc, "kubelet");
  m.run('stage_link g "$1" old; update_group g; stage_link g "$1" new; apply_group g', link);
  expect(readlinkSync(link)).toBe("new");
  m.run("roll_back_group g");
  expect(readlinkSync(link)).toBe("old");
});

it("refuses to put a file in a folder's place, before it writes any", () => {
  const m = machine();
  mkdirSync(join(m.etc, "b"));
  m.stage({ a: "1", b: "2" });
  expect(m.attempt("apply_group g").status).toBe(1);
  expect(m.run('cat "$WORK/failure"')).toContain("/etc/b is a folder");
  expect(readdirSync(m.etc)).toEqual(["b"]);
});
