import { describe, expect, it } from "vitest";
import { publishedChecksum } from "../../../lib/cli/artifacts-fetch";
import { shell } from "./shell";

describe("the digest that is published for tool.tar.gz", () => {
  const [ours, other] = ["ab".repeat(32), "cd".repeat(32)];
  const published = (text) =>
    shell("node/downloads").run('printf %s "$1" >sums; published_digest sums tool.tar.gz', text);

  it.each([
    ["alone", `${ours}\n`],
    ["without a final line break", ours],
    ["in capitals, with Windows' line ending", `${ours.toUpperCase()}  tool.tar.gz\r\n`],
    ["marked as binary", `${ours} *tool.tar.gz\n`],
    ["under the folder that it was built in", `${ours}  /build/out/tool.tar.gz\n`],
    ["among like names", `${other}  tool.tar.gz.sig\n${other}  my-tool.tar.gz\n${ours}  tool.tar.gz\n`],
    ["in a signed message", `-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n${ours}  tool.tar.gz\n-----BEGIN PGP`],
  ])("is found %s", (_, text) => {
    expect([published(text), publishedChecksum(text, "tool.tar.gz")]).toEqual([ours, ours]);
  });

  it.each([
    ["an empty file", ""],
    ["a proxy's error page", "<html>\n<h1>403 Forbidden</h1>\n</html>\n"],
    ["a list of other files", `${other}  other.tar.gz\n`],
    ["a digest that was cut short", ours.slice(1)],
    ["a SHA-512", `${ours}${ours}  tool.tar.gz\n`],
  ])("is not found in %s", (_, text) => {
    expect([published(text), publishedChecksum(text, "tool.tar.gz")]).toEqual(["", undefined]);
  });
});

describe("a machine's architecture", () => {
  // The machine that runs the test need not have systemd.
  const check = (machine, ...ignored) => {
    const { run } = shell("steps/prepare/checks", "steps/prepare/address");
    const code = 'MACHINE=$1; shift; IGNORED=(Systemd "$@"); uname() { echo "$MACHINE"; }; check_system; echo "$ARCH"';
    return { arch: run(code, machine, ...ignored), problems: run('touch "$WORK/problems"; cat "$WORK/problems"') };
  };

  it.each([
    ["x86_64", "amd64"],
    ["aarch64", "arm64"],
  ])("%s is %s", (machine, arch) => {
    expect(check(machine)).toEqual({ arch, problems: "" });
  });

  it.each(["armv7l", "riscv64", "i686"])("%s is refused by name", (machine) => {
    expect(check(machine).problems).toContain(`w1: [Architecture] the machine is ${machine}`);
  });

  it("is waived by the check's name in any case, or by all, and by no other", () => {
    expect(check("riscv64", "architecture").problems).toBe("");
    expect(check("riscv64", "All").problems).toBe("");
    expect(check("riscv64", "Arch").problems).toContain("[Architecture]");
  });
});

describe("a new machine's address", () => {
  const choose = (host, has) => {
    const { run } = shell("steps/prepare/checks", "steps/prepare/address");
    const code = `HOST=$1 HAS=$2 WANTED_IP="" NODE_SUBNET="" MARKER=([state]=blank)
      addresses() { printf '%s\\n' $HAS; }; default_address() { addresses | sed -n 1p; }
      choose_address; cat "$WORK/problems" 2>/dev/null || echo "$NODE_IP"`;
    return run(code, host, has);
  };

  it("is IPv4 where host is its IPv6 address", () => {
    expect(choose("2001:db8::1", "192.0.2.1 2001:db8::1")).toBe("192.0.2.1");
  });

  it("is refused where it has only IPv6", () => {
    expect(choose("2001:db8::1", "2001:db8::1")).toMatch(/^w1: \[NodeAddress\] .* 2001:db8::1, but IPv4/);
  });
});

it("waits for a rolled-back pod, though the containers that failed before it have been collected", () => {
  const code = `place_manifest() { :; }; crictl() { echo unrelated; }
    containers_of() { printf '%s\\n' first second; }; static_pod_is_healthy() { false; }
    start_static_pods new kube-apiserver || echo failed
    containers_of() { :; }; TRIES=0; static_pod_is_healthy() { ((++TRIES > 2)); }
    start_static_pods previous kube-apiserver && echo back`;
  expect(shell("static-pods/manifests", "static-pods/restarts").run(code)).toBe("failed\nback");
});
