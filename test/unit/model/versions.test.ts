import { expect, it } from "vitest";
import { minorOf, parseVersion, versionWarning } from "../../../lib/model/versions";

it.each(["1.37.3", "v1.37.3", " 1.37.3", "\ufeffv1.37.3\r\n"])("reads %j as 1.37.3", (text) => {
  expect([parseVersion(text), minorOf(text)]).toEqual(["1.37.3", 37]);
});

it.each(["1.37", "latest", "1.37.3+k3s1", "1.037.3", ""])("refuses %j", (text) => {
  expect(() => parseVersion(text)).toThrow("is not an exact version");
});

it("warns only about a minor newer than it knows", () => {
  expect(versionWarning("1.37.99")).toBeUndefined();
  expect(versionWarning("v1.38.0")).toContain("Kubernetes 1.38.0 is newer");
});
