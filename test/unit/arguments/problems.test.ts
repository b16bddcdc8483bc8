import { expect, it } from "vitest";
import { z } from "zod";
import { problemsOf, refuse } from "../../../lib/validation/problems";
import { UNKNOWN } from "../../../lib/validation/values";

const problem = { path: ["nodes", "w3", "labels", "a b"], message: "is not a valid label key" };

it("refuses only when there is a problem, naming the component and the path", () => {
  expect(() => refuse("WorkerPool", "gpu", [])).not.toThrow();
  expect(() => refuse("WorkerPool", "gpu", [problem])).toThrow(
    'WorkerPool "gpu": nodes.w3.labels["a b"] is not a valid label key',
  );
});

it("lists several problems one a line, each once", () => {
  expect(() =>
    refuse("WorkerPool", "gpu", [problem, problem, { path: ["taints", 0], message: "is required" }]),
  ).toThrow(
    'WorkerPool "gpu" has 2 problems:\n  - nodes.w3.labels["a b"] is not a valid label key\n  - taints[0] is required',
  );
});

it("passes over unknown values and still checks their neighbours", () => {
  const schema = z.strictObject({ a: z.object({ b: z.string() }), c: z.array(z.number().min(1)) });
  expect(problemsOf(schema, { a: UNKNOWN, c: [UNKNOWN, 0] })).toEqual([
    { path: ["c", 1], message: "must be at least 1" },
  ]);
});
