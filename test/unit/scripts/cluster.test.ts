import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { machineID } from "../../../lib/cluster/validate/nodes";
import { shell } from "./shell";

const scaleSet = (name) =>
  `azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachineScaleSets/${name}/virtualMachines/0`;

it.each([
  ["the same ID", scaleSet("a"), scaleSet("a"), true],
  ["an ID and none", "gce://project/zone/a", "", true],
  ["an AWS ID with and without its zone", "aws:///eu-west-1a/i-0abc", "aws:///i-0abc", true],
  ["an AWS ID with an empty zone", "aws:///eu-west-1a/i-0abc", "aws:////i-0abc", true],
  ["two AWS instances", "aws:///eu-west-1a/i-0abc", "aws:///eu-west-1a/i-0abcd", false],
  ["instance 0 of two Azure scale sets", scaleSet("a"), scaleSet("b"), false],
  ["one name in two GCE zones", "gce://project/zone-a/vm", "gce://project/zone-b/vm", false],
  ["one name in two clouds", "aws:///i-0abc", "openstack:///i-0abc", false],
  ["an ID and its beginning", "hcloud://12", "hcloud://123", false],
  ["an ID and a pattern that matches it", "hcloud://12", "hcloud://*", false],
])("providers_agree on %s", (_, a, b, expected) => {
  const { holds } = shell("membership/provider-ids");
  expect([holds("providers_agree", a, b), holds("providers_agree", b, a)]).toEqual([expected, expected]);
  // The arguments are checked for two nodes with one ID by the same rule.
  if (a && b) expect(machineID(a) === machineID(b)).toBe(expected);
});

describe("a request for the serving certificate of w1", () => {
  const KUBELET = "/O=system:nodes/CN=system:node:w1";
  const NAMES = "DNS:w1,IP:192.0.2.21";
  const request = (subject, names) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "/dev/null"];
    const extension = names ? ["-addext", `subjectAltName=${names}`] : [];
    const pem = execFileSync("openssl", ["req", "-new", ...key, "-subj", subject, ...extension], { stdio: "pipe" });
    return pem.toString("base64");
  };
  const isFair = (text, address = "192.0.2.21") =>
    shell("certificates/kubelet-serving").holds("is_fair_request", "w1", address, text);

  it("is fair with the node's name and address", () => {
    expect(isFair(request(KUBELET, NAMES))).toBe(true);
  });

  it.each([
    [`${NAMES},IP:2001:db8::21`, true],
    ["DNS:w1,IP:2001:db8::21,IP:192.0.2.21", true],
    [`${NAMES},IP:2001:db8::22`, false],
    ["DNS:w1,IP:2001:db8::21", false],
  ])("of a dual-stack node, for %s, is fair: %s", (names, expected) => {
    const script = shell("certificates/kubelet-serving");
    expect(script.holds("is_fair_request", "w1", "192.0.2.21", request(KUBELET, names), "2001:db8::21")).toBe(expected);
  });

  it("is fair with its IPv6 address, however that is spelt", () => {
    expect(isFair(request(KUBELET, "DNS:w1,IP:2001:DB8:0:0:0:0:0:1"), "2001:db8::1")).toBe(true);
  });

  it.each([
    ["another node's subject", "/O=system:nodes/CN=system:node:w2", NAMES],
    ["another group", "/O=system:masters/CN=system:node:w1", NAMES],
    ["one more group", `/O=system:masters${KUBELET}`, NAMES],
    ["another name", KUBELET, "DNS:w2,IP:192.0.2.21"],
    ["another address", KUBELET, "DNS:w1,IP:192.0.2.22"],
    ["one more name", KUBELET, `${NAMES},DNS:kubernetes`],
    ["one more address", KUBELET, `${NAMES},IP:10.96.0.1`],
    ["no names", KUBELET, ""],
  ])("is not fair with %s", (_, subject, names) => {
    expect(isFair(request(subject, names))).toBe(false);
  });

  it.each(["", "not base64", btoa("not a request")])("is not fair as %j", (text) => {
    expect(isFair(text)).toBe(false);
  });
});
