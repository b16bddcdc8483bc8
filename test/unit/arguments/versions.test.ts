import { expect, it } from "vitest";
import {
  minorOf,
  parseVersion,
  versionWarning,
  whyNotExactVersion,
  whyNotKubernetesVersion,
} from "../../../lib/releases/versions";

it.each(["1.37.3", "v1.37.3", " 1.37.3", "\ufeffv1.37.3\r\n"])("reads %j as 1.37.3", (text) => {
  expect([parseVersion(text), minorOf(text)]).toEqual(["1.37.3", 37]);
});

it.each(["1.37", "latest", "1.37.3+k3s1", "1.037.3", ""])("refuses %j", (text) => {
  expect(() => parseVersion(text)).toThrow("is not an exact version");
});

it("warns only about a minor newer than it knows", () => {
  expect(versionWarning("1.37.99")).toBeUndefined();
  expect(versionWarning("v1.38.0")).toBeUndefined();
  expect(versionWarning("v1.39.0")).toContain("Kubernetes 1.39.0 is newer");
});

it.each([
  ["1.37.3-1.1", "1.37.3"],
  ["1.37.3-00", "1.37.3"],
  ["1.37.3-150500.1.1", "1.37.3"],
  ["0:1.37.3-150500.1.1.x86_64", "1.37.3"],
  ["1.37.3-*", "1.37.3"],
  ["1.37.0~rc.1-1.1", "1.37.0-rc.1"],
  ["1.37.0-rc.1-1.1", "1.37.0-rc.1"],
  ["v1.37.3+k3s1", "1.37.3"],
  ["v1.37.3-k3s1", "1.37.3"],
  ["v1.37.3-rc1+k3s1", "1.37.3"],
  ["v1.37.3-rancher1-1", "1.37.3"],
  ["v1.37.3+rke2r1", "1.37.3"],
  ["v1.37.3-rke2r1", "1.37.3"],
  ["v1.37.3+k0s.0", "1.37.3"],
  ["v1.37.3-k0s.0", "1.37.3"],
  ["v1.37.3-eks-a1b2c3d", "1.37.3"],
  ["v1.37.3-eksbuild.2", "1.37.3"],
  [" 1.37.3-gke.1308000\n", "1.37.3"],
])("answers another tool's %j with %s", (text, right) => {
  expect(whyNotKubernetesVersion(text)).toContain(`write "${right}"`);
  expect(whyNotKubernetesVersion(right)).toBeUndefined();
});

it.each(["2.1.4-1", "2.1.4-3.1.el9", "2.1.4-0ubuntu1~24.04.1", "2.1.4~ds1-1", "2.1.4+ds1-2", "v2.1.4-k3s1"])(
  "answers a component's %j with its release",
  (text) => expect(whyNotExactVersion(text, "1.0.0")).toContain('write "2.1.4"'),
);

it.each(["1.37.0-rc.1", "v1.38.0-alpha.2", "1.37.0-beta.0", "1.37.0-rc93", "1.38.0-alpha.0.12", "1.37.3-acme.1"])(
  "takes %j for a pre-release, or for a build on the user's mirror",
  (text) => expect(whyNotKubernetesVersion(text)).toBeUndefined(),
);
