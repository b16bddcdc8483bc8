import * as pulumi from "@pulumi/pulumi";
import { expect, it } from "vitest";
import { shapeProblems } from "../../../lib/cluster/validate/shape";
import { lines } from "./arguments";

it("allows Outputs where they do not shape the graph", () => {
  expect(
    shapeProblems({ version: pulumi.output("x"), nodes: { a: { host: pulumi.output("a") } }, maxUnavailable: 2 }),
  ).toEqual([]);
});

it("refuses Outputs and promises wherever they shape the graph", () => {
  const late = pulumi.output(true);
  const found = shapeProblems({
    nodes: { a: late, b: { offline: late } },
    wipe: Promise.resolve(true),
    maxUnavailable: late,
  });
  expect(found.map(({ path }) => path.join("."))).toEqual(["nodes.a", "nodes.b.offline", "wipe", "maxUnavailable"]);
  for (const { message } of [...found, ...shapeProblems({ nodes: late })]) expect(message).toContain("not an Output");
});

it.each([
  ["args is required", undefined],
  ["nodes is required", {}],
  ["nodes must be an object, not a list", { nodes: [] }],
  ["nodes.a must be an object, not a string", { nodes: { a: "192.0.2.1" } }],
  ["wipe must be true or false, not a string", { nodes: {}, wipe: "false" }],
  ['maxUnavailable must be a whole number from 1 to 500, not "1.5"', { nodes: {}, maxUnavailable: 1.5 }],
])("reports that %s", (message, args) => expect(lines(shapeProblems(args))).toEqual([message]));
