import * as pulumi from "@pulumi/pulumi";
import { expect, onTestFinished, test } from "vitest";
import { knownValue } from "../../../lib/pulumi/checked-arguments";
import { PrivateRegistry } from "../../../lib/registry/private-registry";

// In a file of its own, since Pulumi fails a program through unhandled rejections, which this test takes over.
test("bad arguments fail a preview, and no output gets a value", async () => {
  const listeners = process.listeners("unhandledRejection");
  const unhandled = new Set();
  process.removeAllListeners("unhandledRejection").on("unhandledRejection", (error) => unhandled.add(error));
  onTestFinished(() => {
    process.removeAllListeners("unhandledRejection");
    for (const listener of listeners) process.on("unhandledRejection", listener);
  });
  await pulumi.runtime.setMocks({ newResource: () => ({ id: "", state: {} }), call: () => ({}) }, "p", "s", true);

  const bad = new PrivateRegistry("bad", { host: "r.example", ecr: { secretAccessKey: "hunter2" } });

  for (const output of [bad.registry, bad.host, bad.pullPolicy]) {
    await expect(knownValue(output)).rejects.toThrow('PrivateRegistry "bad" has 2 problems');
  }
  await knownValue(bad.urn);
  await expect.poll(() => unhandled.size).toBeGreaterThan(0);
  expect([...unhandled].join()).toContain("ecr.accessKeyId is required");
  expect([...unhandled].join()).not.toContain("hunter2");
});
