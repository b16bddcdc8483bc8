// What a machine that does not let us in gets to see, and what the user is told.

import { beforeEach, describe, expect, test, vi } from "vitest";
import { performPatiently } from "../../../lib/cluster/shell/perform";
import { recordRoster } from "../../../lib/cluster/steps/roster/run";
import { runOverSsh } from "../../../lib/ssh/client";
import { onEach } from "../../../lib/ssh/parallel";
import { KEY, pickyServer, RIGHT } from "./picky-server";

// The pauses between dials would take minutes.
vi.mock("node:timers/promises", () => ({ setTimeout: async () => {} }));
beforeEach(() => void vi.stubEnv("SSH_AUTH_SOCK", undefined));

const patiently = (target) => performPatiently(target, "", () => {}).catch(({ message }) => message);
const once = (target) => runOverSsh(target, { command: "true", stdin: "", limitSeconds: 60 });
const WRONG = { password: "wrong" };

describe("a wrong password", () => {
  test.each([[["password"]], [["keyboard-interactive"]], [["password", "keyboard-interactive"]]])(
    "is sent twice to a server that offers %j",
    async (methods) => {
      const { target, seen } = await pickyServer({ methods });
      expect(await patiently(target(WRONG))).toMatch(/^w1 \(.*\): it refused the login.*ssh\.password/);
      expect(seen.passwords).toBe(2);
      expect(seen.connections).toBeLessThanOrEqual(2);
    },
  );

  test("is sent twice to a bastion", async () => {
    const [bastion, machine] = [await pickyServer(), await pickyServer()];
    const message = await patiently(machine.target({ proxy: bastion.asBastion(WRONG) }));
    expect(message).toMatch(/its bastion refused the login.*ssh\.proxy\.password/);
    expect(bastion.seen.passwords).toBe(2);
  });

  test("does not end the wait for a key that is yet to be installed", async () => {
    const { target, seen } = await pickyServer({ keyFrom: 4 });
    expect(await patiently(target({ ...WRONG, privateKey: KEY }))).toBe("hello\n");
    expect(seen.passwords).toBe(2);
  });

  test("is not sent where the given key works", async () => {
    const { target, seen } = await pickyServer({ keyFrom: 1 });
    expect(await patiently(target({ ...WRONG, privateKey: KEY }))).toBe("hello\n");
    expect(seen.passwords).toBe(0);
  });

  test("does not keep the right one from the same account", async () => {
    const { target } = await pickyServer();
    await patiently(target(WRONG));
    expect(await patiently(target({ password: RIGHT }))).toBe("hello\n");
  });
});

describe("a right password", () => {
  test("serves many logins at once, also where only the second method takes it", async () => {
    const [bastion, machine] = [await pickyServer({ works: ["keyboard-interactive"] }), await pickyServer()];
    const targets = Array(5).fill(machine.target({ password: RIGHT, proxy: bastion.asBastion({ password: RIGHT }) }));
    expect(await onEach(targets, patiently)).toEqual(Array(5).fill("hello\n"));
  });

  test("is kept for a machine that does not take passwords yet", async () => {
    const { target, how, seen } = await pickyServer();
    Object.defineProperty(how, "methods", { get: () => (seen.connections < 4 ? ["publickey"] : ["password"]) });
    expect(await patiently(target({ password: RIGHT }))).toBe("hello\n");
  });

  test("is tried on while the machine says that it is booting", async () => {
    const banner = "System is booting up. Unprivileged users are not permitted to log in yet.";
    const { target, how, seen } = await pickyServer({ banner, methods: ["password"] });
    Object.defineProperty(how, "works", { get: () => (seen.connections < 4 ? [] : ["password"]) });
    expect(await patiently(target({ password: RIGHT }))).toBe("hello\n");
  });

  test("that has expired is named, and not offered as the new one", async () => {
    const { target, seen } = await pickyServer({ methods: ["keyboard-interactive"], expired: true });
    expect(await patiently(target({ password: RIGHT }))).toMatch(/password has expired/);
    expect(seen).toMatchObject({ connections: 1, newPasswords: 0 });
  });
});

describe("a server that drops connections", () => {
  test.each([[WRONG], [{ privateKey: KEY }]])("after a refusal is reported as refusing (%#)", async (login) => {
    const { target } = await pickyServer({ methods: ["password", "publickey"], dropFrom: 2 });
    expect(await patiently(target(login))).toMatch(/it refused the login.*PerSourcePenalties/);
  });

  test("without a word or a refusal is unreachable", async () => {
    const { target } = await pickyServer({ dropFrom: 1 });
    expect(await once(target())).toMatchObject({ kind: "unreachable" });
  });
});

describe("an account that can run no step", () => {
  const CLOUD = 'Please login as the user "ubuntu" rather than the user "root".';
  const SUDO = "[Sudo] ops cannot use sudo without a password.";
  const EXPIRED = "WARNING: Your password has expired.\nPassword change required but no TTY available.\n";

  test.each([
    ["a cloud image's root", { stdout: `${CLOUD}\n\n`, status: 142 }, `(${CLOUD}). Set ssh.user`],
    ["an older image's root", { stdout: `${CLOUD}\n\n` }, '"ubuntu" rather than'],
    ["an image with its own words", { stdout: "Use the admin account.\n", status: 142 }, "Use the admin account"],
    ["nologin", { stdout: "This account is currently not available.\n", status: 1 }, "has no shell"],
    ["SFTP only", { stdout: "This service allows sftp connections only.\n", status: 1 }, "has no shell"],
    ["an expired password", { stderr: EXPIRED, status: 1 }, "password has expired"],
    ["no bash under ash", { stderr: "sh: bash: not found\n", status: 127 }, "Install bash"],
    ["no bash under zsh", { stderr: "zsh:1: command not found: bash\n", status: 127 }, "Install bash"],
    ["no sudo", { stderr: `w1: ${SUDO}\n`, status: 1 }, SUDO],
  ])("is named at the first login, past a banner: %s", async (_, reply, cause) => {
    const { target, seen } = await pickyServer({ keyFrom: 1, reply, banner: "\nAuthorized use only.\n\n" });
    const machine = target({ privateKey: KEY });
    const message = await patiently(machine);
    expect(message).toContain(cause);
    expect(message).not.toMatch(/Authorized|the script failed/);
    const roster = { machines: { w1: machine }, digests: {}, remote: { command: "true", text: "" } };
    await expect(recordRoster(roster, () => {})).rejects.toThrow(new Error(message));
    expect(seen.connections).toBe(2);
  });

  test("is named when it has expired, and not taken for a machine that is away", async () => {
    const banner = "Your account has expired; please contact your system administrator.";
    const { target, seen } = await pickyServer({ banner, methods: ["publickey"] });
    expect(await patiently(target({ privateKey: KEY }))).toMatch(/account has expired.*chage/);
    expect(seen.connections).toBe(1);
  });

  test("is not read into a step's own failure, whose report stays unseen", async () => {
    const stderr =
      "\nw1: a command failed\nThe end of the log:\nThis account is currently not available.\nsh: bash: not found\nits log\n";
    const reply = { stdout: "token=secret\n", stderr, status: 142 };
    const { target } = await pickyServer({ keyFrom: 1, reply });
    expect(await patiently(target({ privateKey: KEY }))).toBe(stderr.trim());
  });
});
