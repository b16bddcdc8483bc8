import { waitForRPCs } from "@pulumi/pulumi/runtime/settings";
import { afterAll, beforeAll, expect, it } from "vitest";
import { declare, nodes } from "./stack";

// Pulumi fails a program through unhandled rejections, so this file takes them over.
const listeners = process.listeners("unhandledRejection");
let fail;
beforeAll(() => void process.removeAllListeners("unhandledRejection").on("unhandledRejection", (error) => fail(error)));
afterAll(() => {
  process.removeAllListeners("unhandledRejection");
  for (const listener of listeners) process.on("unhandledRejection", listener);
});

/** The program's errors, and the component's children that reached the engine, but for the claim, which dials nothing. */
async function refusal(component, options) {
  const messages = new Set();
  const failed = new Promise((resolve) => {
    fail = (error) => resolve(messages.add(error.message));
  });
  const { children } = await declare(options);
  await Promise.race([failed, waitForRPCs()]);
  // Mocks answer within a turn of the event loop, so this lets whatever can still run do so.
  for (let turn = 0; turn < 200; turn++) await new Promise(setImmediate);
  const own = Object.keys(children).filter((name) => name.startsWith(`${component}/`));
  return { message: [...messages].join("\n"), steps: own.filter((name) => !name.endsWith("/claim")) };
}

it.each([false, true])("names all of a control plane's problems at once, with preview %s", async (preview) => {
  const controlPlane = { version: "1.37", podSubnet: "pods", nodes: { cp1: { host: "a", labels: { "a b": "c" } } } };
  const { message, steps } = await refusal("cp", { controlPlane, preview });
  for (const part of ['ControlPlane "cp" has 3 problems', "version", "podSubnet", 'nodes.cp1.labels["a b"]'])
    expect(message).toContain(part);
  expect(steps).toEqual([]);
});

it.each([false, true])("names all of a pool's problems at once, with preview %s", async (preview) => {
  const pool = { version: "1.37.4", ssh: { port: 0 }, nodes: { W1: { host: "a" } } };
  const { message, steps } = await refusal("pool", { pool, preview });
  for (const part of ['WorkerPool "pool" has 3 problems', "newer than the cluster's", "ssh.port", "nodes.W1"])
    expect(message).toContain(part);
  expect(steps).toEqual([]);
});

it("refuses a machine that both components list", async () => {
  const { message, steps } = await refusal("pool", { pool: { nodes: { w1: nodes("cp1").cp1 } } });
  expect(message).toContain('the same machine as nodes.cp1 of ControlPlane "cp"');
  expect(steps).toEqual([]);
});

it("refuses at once nodes that are not a plain map", async () => {
  await expect(declare({ pool: { nodes: Promise.resolve({}) } })).rejects.toThrow('WorkerPool "pool": nodes');
});
