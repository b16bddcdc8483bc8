import { satisfies } from "semver";
import { expect, it } from "vitest";
import manifest from "../../../package.json";

it("admits only Kubernetes providers whose waitFor overrides their own wait and can match a list", () => {
  const range = manifest.peerDependencies["@pulumi/kubernetes"];
  expect(["4.18.3", "4.18.4", "4.29.0"].filter((version) => satisfies(version, range))).toEqual(["4.18.4", "4.29.0"]);
});
