import { expect, it } from "vitest";
import lock from "../../../package-lock.json";

it("locks every dependency by its digest, and to no host but npm's own", () => {
  const packages = Object.entries(lock.packages).filter(([path, { inBundle }]) => path !== "" && !inBundle);
  const elsewhere = ({ resolved }) => resolved !== undefined && !resolved.startsWith("https://registry.npmjs.org/");
  expect(packages.filter(([, entry]) => !entry.integrity || elsewhere(entry))).toEqual([]);
});
