// What the product may rely on from the command plugin. It runs against whichever pulumi-resource-command is first
// on PATH, the real one or the lab's stand-in. The resources that it names are in program.cjs.
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startServers } from "./servers";
import { createStack } from "./stack";

type Stack = Awaited<ReturnType<typeof createStack>>;
type Run = Awaited<ReturnType<Stack["run"]>>;

const dir = realpathSync(mkdtempSync(join(tmpdir(), "command-contract-")));
const stops = [];
let plugin: string, stack: Stack, servers: Awaited<ReturnType<typeof startServers>>;
let invalid: Run, planned: Run, created: Run, replanned: Run, changed: Run, again: Run, stuck: Run, destroyed: Run;

beforeAll(async () => {
  plugin = execFileSync("sh", ["-c", "command -v pulumi-resource-command"], { encoding: "utf8" }).trim();
  const kind = realpathSync(plugin).includes("command-stand-in") ? "the lab's stand-in" : "the real plugin";
  process.stdout.write(`Command plugin: ${kind} (${plugin})\n`);

  servers = await startServers(dir, stops);
  stack = await createStack(dir, servers);
  const forReal = ["--yes", "--skip-preview", "--continue-on-error"];
  invalid = await stack.run("invalid", "preview");
  planned = await stack.run(1, "preview");
  if (planned.status !== 0) throw new Error(`The first preview failed:\n${planned.output}`);
  created = await stack.run(1, "up", ...forReal);
  replanned = await stack.run(2, "preview");
  changed = await stack.run(2, "up", ...forReal);
  again = await stack.run(3, "up", "--refresh", ...forReal);
  stuck = await stack.run(3, "destroy", ...forReal);
  writeFileSync(join(dir, "may-delete"), "");
  destroyed = await stack.run(3, "destroy", ...forReal);
});

afterAll(() => {
  for (const stop of stops) stop();
  rmSync(dir, { recursive: true, force: true });
});

const stdout = (run, name) => run.saved(name)?.outputs.stdout ?? `failed: ${run.error(name)}`;

test("Pulumi used the plugin that the suite names", () => {
  expect(created.output).toContain(`from $PATH at ${plugin}`);
});

test("a preview runs nothing and dials nobody", () => {
  expect([planned.scripts, replanned.scripts, replanned.status]).toEqual([[], [], 0]);
  expect(new Set(Object.values(planned.calls))).toEqual(new Set([0]));
  expect(replanned.calls).toEqual(created.calls);
});

test("a mistyped input and an unknown connection field are refused", () => {
  expect(invalid.status).not.toBe(0);
  expect(invalid.error("remote-invalid")).toContain("stdin");
  expect(invalid.error("remote-invalid")).toContain("sudo");
});

describe.each(["remote", "local"])("%s.Command", (kind) => {
  const the = (name) => `${kind}-${name}`;

  describe("streams", () => {
    test("one final newline is trimmed from each stream, and nothing else", () => {
      expect(created.saved(the("newlines")).outputs).toMatchObject({ stdout: " a\r\n", stderr: "b" });
    });
    test("stdin arrives unchanged", () => {
      expect(stdout(created, the("stdin"))).toBe("é 'x' \"$HOME\" `id` \\\r\n€");
    });
    test("without stdin the script reads an empty input, and it has no terminal", () => {
      expect(stdout(created, the("no-stdin"))).toBe("0\nno terminal");
    });
    test("an unlogged line of 150 kB passes whole", () => {
      expect(stdout(created, the("large"))).toBe("€".repeat(50_000));
    });
    test("environment reaches the script as text", () => {
      expect(stdout(created, the("environment"))).toBe("a b=$c");
    });
    test.each([
      [undefined, ["err", "out"]],
      ["stdoutAndStderr", ["err", "out"]],
      ["stdout", ["out"]],
      ["stderr", ["err"]],
      ["none", []],
    ])("logging %s shows %j as transient lines and still captures both", (mode, lines) => {
      expect(created.transient(the(`log-${mode}`)).sort()).toEqual(lines);
      expect(created.saved(the(`log-${mode}`)).outputs).toMatchObject({ stdout: "out", stderr: "err" });
    });
    test("an error holds the status, the script and both streams whatever logging says, but not stdin", () => {
      const error = created.error(the("fails"));
      expect(error).toContain(String.raw`status 3: running "cat >/dev/null; echo \"out$((1+1))\"; echo err`);
      expect(error).toMatch(/^out2$/m);
      expect(error).toMatch(/^err3$/m);
      expect(error).not.toContain("unshown-input");
    });
    test("an error holds all of a long output", () => {
      expect(created.error(the("fails-loudly"))).toMatch(/:\n1\n2\n[\d\n]+\n19999\n20000\n/);
    });
  });

  describe("secrets", () => {
    test("a secret input stays secret as an output and in state", () => {
      expect(created.seen[the("secret")].stdin).toEqual({ value: "hidden-input", secret: true });
      expect(created.seen[the("secret")].create.secret).toBe(false);
      expect(created.seen[the("secret-part")].environment.secret).toBe(true);
      for (const run of [created, changed, again]) expect(run.rawState + run.output).not.toContain("hidden-");
    });
    test("stdout does not become secret with the inputs", () => {
      expect(stdout(created, the("secret"))).toBe("HIDDEN-INPUT");
    });
    test("additionalSecretOutputs hides stdout, and a later script still gets it", () => {
      expect(created.seen[the("secret-output")].stdout).toEqual({ value: "hidden-output", secret: true });
      expect(stuck.ran(the("secret-output"))).toEqual(["hidden-output|"]);
    });
  });

  describe("previews", () => {
    test("a new command's streams are unknown and its inputs known", () => {
      const { stdout, stderr, stdin } = planned.seen[the("changed")];
      expect([stdout.value, stderr.value, stdin.value]).toEqual([undefined, undefined, "one"]);
    });
    test("a changed input makes stdout unknown, and so updates what depends on it", () => {
      for (const name of ["changed", "dependent"]) {
        expect(replanned.steps(the(name))).toEqual(["update"]);
        expect(replanned.seen[the(name)].stdout).toEqual({ secret: false });
      }
    });
    test("an unchanged command shows its saved stdout", () => {
      expect(replanned.seen[the("same")].stdout.value).toBe("created");
    });
    test("a command that ignores every input keeps a known stdout when an input is unknown", () => {
      expect(replanned.steps(the("frozen"))).toEqual(["same"]);
      expect(replanned.seen[the("frozen")].stdout.value).toBe("created");
    });
    test("an input that is only added shows the old stdout, though the script then runs", () => {
      expect(replanned.steps(the("input-added"))).toEqual(["update"]);
      expect(replanned.seen[the("input-added")].stdout.value).toBe("created");
      expect(stdout(changed, the("input-added"))).toBe("updated");
    });
  });

  describe("lifecycle", () => {
    test.each([
      ["a changed input runs update", "changed", ["update two"]],
      ["a changed stdout updates what depends on it", "dependent", ["update updated"]],
      ["without update, a change runs create again", "no-update", ["create two"]],
      ["editing only delete runs create again", "delete-edited", ["create"]],
      ["making an input secret runs update", "made-secret", ["update one"]],
      ["a changed trigger runs the new create, then the old delete", "trigger", ["create two", "delete one"]],
      ["a first trigger replaces too", "trigger-added", ["create two", "delete one"]],
      ["a removed command runs delete with its saved stdin", "removed", ["delete one"]],
    ])("%s", (_, name, scripts) => {
      expect(changed.ran(the(name))).toEqual(scripts);
    });
    test.each([
      ["the same inputs run nothing", "same"],
      ["a changed option runs nothing", "options"],
      ["an ignored input runs nothing", "ignored"],
      ["ignoring every input runs nothing", "all-ignored"],
    ])("%s", (_, name) => {
      expect([changed.steps(the(name)), changed.ran(the(name))]).toEqual([["same"], []]);
    });
    test("delete uses the last saved inputs, which ignored changes never reach", () => {
      const scripts = ["changed", "ignored", "all-ignored"].flatMap((name) => stuck.ran(the(name)));
      expect(scripts).toEqual(["delete two", "delete one", "delete one"]);
    });
    test("without scripts, state takes the new inputs", () => {
      expect(changed.saved(the("no-scripts")).outputs).toMatchObject({ stdin: "two", stdout: "", stderr: "" });
    });
    test("update and delete get the previous streams, unless that is turned off", () => {
      const history = (name) => [created, changed, stuck].flatMap((run) => run.ran(the(name)));
      expect(history("previous")).toEqual(["create |", "update created|e", "delete updated|e"]);
      expect(history("no-previous")).toEqual(["create |", "update |", "delete |"]);
    });
    test("a refresh runs nothing and changes nothing", () => {
      expect([again.steps(the("changed")), again.ran(the("changed"))]).toEqual([["refresh", "same"], []]);
      expect(again.seen[the("changed")].stdout.value).toBe("updated");
      expect(again.seen[the("changed")]).toEqual(changed.seen[the("changed")]);
    });
    test("a failed create saves nothing, is never deleted, and is tried again", () => {
      expect([created.saved(the("fails")), created.saved(the("retried"))]).toEqual([undefined, undefined]);
      expect([changed.ran(the("fails")), changed.ran(the("retried"))]).toEqual([[], ["create"]]);
    });
    test("a failed update keeps the old state and is tried again", () => {
      expect(changed.saved(the("update-fails")).outputs).toMatchObject({ stdin: "one", stdout: "old" });
      expect([changed.ran(the("update-fails")), again.ran(the("update-fails"))]).toEqual([["update"], ["update"]]);
    });
    test("reverting a failed update repairs nothing", () => {
      expect(changed.error(the("reverted"))).toContain("status 1");
      expect(again.steps(the("reverted"))).toEqual(["refresh", "same"]);
    });
    test("a failed delete stays in state and is tried again", () => {
      expect(stuck.error(the("delete-fails"))).toContain("status 1");
      expect(stuck.saved(the("delete-fails"))).toBeDefined();
      expect([destroyed.ran(the("delete-fails")), destroyed.status]).toEqual([["delete"], 0]);
      expect(destroyed.saved(the("delete-fails"))).toBeUndefined();
    });
  });
});

describe("connections", () => {
  test.each([
    ["a pinned host key", "host-key", "root on main"],
    ["a key with a passphrase", "locked-key", "root on main"],
    ["a named agent", "agent", "root on main"],
    ["the agent in SSH_AUTH_SOCK", "ambient-agent", "root on main"],
    ["a password", "password", "in by password"],
    ["a password asked for by a prompt", "keyboard", "in by keyboard-interactive"],
    ["a proxy that has its own keys", "proxy", "root on main"],
  ])("it logs in with %s", (_, name, output) => {
    expect(stdout(created, `remote-${name}`)).toBe(output);
  });
  test.each([
    ["another host key, after retries", "wrong-host-key", /after 1 failed attempts.*host key mismatch/],
    ["the right RSA host key, which forces SHA-1", "rsa-host-key", /no common algorithm for host key/],
    ["a fingerprint for a host key", "fingerprint", /failed to parse host key/],
    ["a wrong key, even if the agent has a right one", "wrong-key", /unable to authenticate/],
    ["a wrong password", "wrong-password", /unable to authenticate/],
    ["a locked key and no passphrase", "still-locked", /passphrase/],
    ["a dead agent, even beside a right key", "dead-agent", /no-agent\.sock/],
    ["another host key on the proxy", "wrong-proxy-key", /proxy: .*host key mismatch/],
    ["another host key behind the proxy", "wrong-key-behind-proxy", /proxy: .*host key mismatch/],
    ["a connection lost under the script", "cut-off", /exited without exit status/],
  ])("it fails on %s", (_, name, error) => {
    expect(created.error(`remote-${name}`)).toMatch(error);
    expect(created.saved(`remote-${name}`)).toBeUndefined();
  });
  test("the whole connection is secret, host included", () => {
    expect(created.seen["remote-agent"].connection).toMatchObject({ value: { host: "127.0.0.1" }, secret: true });
    expect(created.rawState).not.toMatch(/127\.0\.0\.1|PRIVATE KEY|correct horse/);
  });
  test("a connection that holds a key comes back wrapped twice, so its fields cannot be read from the output", () => {
    const { value, secret } = created.seen["remote-host-key"].connection;
    expect([secret, value.host, value.value.host]).toEqual([true, undefined, "127.0.0.1"]);
  });
  test("a host may be unknown in a preview", () => {
    expect(planned.steps("remote-late-host")).toEqual(["create"]);
    expect(planned.seen["remote-late-host"].connection.value).toBeUndefined();
    expect(stdout(created, "remote-late-host")).toBe("root on main");
  });
  test("it dials until a slow host answers", () => {
    expect([stdout(created, "remote-slow"), created.calls.slow]).toEqual(["root on main", 4]);
    expect(created.transient("remote-slow")).toContain("Dial 3/inf failed: retrying");
  });
  test("it dials once more than dialErrorLimit, which is 10 by default, and retries refused logins too", () => {
    expect(created.calls).toMatchObject({ limited: 3, byDefault: 11, counted: 2 });
    expect(created.error("remote-limited")).toContain("after 2 failed attempts");
  });
  test("a timeout ends the dialling but never a running script", () => {
    expect(created.error("remote-endless")).toContain("deadline exceeded");
    expect(stdout(created, "remote-outlives")).toBe("finished");
  });
  test("with no script to run it never dials", () => {
    expect([changed.steps("remote-undialled"), stuck.steps("remote-undialled")]).toEqual([["update"], ["delete"]]);
    expect(destroyed.calls.untouched).toBe(0);
  });
  test("a new host gets update, not create, and the old one nothing", () => {
    expect([changed.ran("remote-moved"), stuck.ran("remote-moved")]).toEqual([["update bastion"], ["delete bastion"]]);
  });
  test("a new key runs the script again", () => {
    expect(changed.ran("remote-rotated")).toEqual(["create"]);
  });
  test("an ignored connection stays in use for update and delete", () => {
    expect([changed.ran("remote-pinned"), stuck.ran("remote-pinned")]).toEqual([["update main"], ["delete main"]]);
  });
  test("a variable that sshd refuses fails the command before it runs", () => {
    expect(created.error("remote-refused-variable")).toContain('could not set environment variable "REFUSED"');
    expect(created.ran("remote-refused-variable")).toEqual([]);
  });
  test("a previous output that sshd refuses only warns", () => {
    expect(changed.warning("remote-previous-refused")).toContain("Unable to set 'PULUMI_COMMAND_STDOUT'");
    expect(changed.ran("remote-previous-refused")).toEqual(["update |"]);
  });
});

describe("local processes", () => {
  test("a script runs in /bin/sh, in the project's folder, with the user's environment", () => {
    expect(stdout(created, "local-defaults")).toBe(`/bin/sh|${stack.project}|from the user`);
  });
  test("dir moves it", () => {
    expect(stdout(created, "local-dir")).toBe(dir);
  });
  test("an interpreter gets the script as its last argument, and stdin", () => {
    expect(stdout(created, "local-interpreter")).toBe("4");
  });
  test("a missing interpreter is named", () => {
    expect(created.error("local-no-interpreter")).toContain(`${dir}/absent`);
  });
  test("a timeout kills it", () => {
    expect(created.error("local-timed-out")).toContain("signal: killed");
  });
});
