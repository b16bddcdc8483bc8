import { execFileSync } from "node:child_process";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { waitForRPCs } from "@pulumi/pulumi/runtime/settings";
import { vi } from "vitest";
import { recordLifetime } from "../../../lib/cluster/lifetime";
import { NginxIngress } from "../../../lib/ingress/nginx-ingress";
import { KEYS_PROGRAM } from "../../../lib/ingress/objects/certificate";

export const storedKeys = execFileSync(process.execPath, ["-e", KEYS_PROGRAM], { encoding: "utf8" });

const SECRET = "4dabf18193072939515e22adb298388d";

/** Sets Pulumi's mocks, and records each child with its inputs and options, in the order of creation. */
export async function mockStack({ preview = false, generation = 1, hold = async (_type) => {} } = {}) {
  const children = [];
  const made = [];
  await pulumi.runtime.setMocks(
    {
      call: ({ inputs }) => inputs,
      async newResource({ type, name, inputs, custom }) {
        const kind = type.split(":").at(-1);
        if (!custom || type.startsWith("pulumi:")) return { id: name, state: {} };
        await hold(kind);
        const { resource, opts } = made.find((one) => one.type === type && one.name === name);
        children.push({ kind, name, type, inputs, resource, opts });
        if (preview) return { id: undefined, state: {} };
        if (kind === "Command") return { id: name, state: { stdout: storedKeys } };
        const metadata = { name: `${name}-0a1b2c3d`, uid: name, generation, ...inputs.metadata };
        const status = { loadBalancer: { ingress: [{ ip: "192.0.2.21" }, { hostname: "lb.example.com" }] } };
        return { id: name, state: { ...inputs, metadata, status } };
      },
    },
    "shop",
    "prod",
    preview,
  );
  const provider = new k8s.Provider("cluster", {});
  const init = new pulumi.ComponentResource("test:index:Init", "init");
  recordLifetime(provider, { init });
  const record = (args) => void made.push(args);
  return {
    children,
    provider,
    init,
    add: (args, name = "ingress") => new NginxIngress(name, args, { provider, transformations: [record] }),
    done: () => waitForRPCs(),
    one: (kind, suffix = "") => children.find((child) => child.kind === kind && child.name.endsWith(suffix)),
  };
}

export async function install(args, options?) {
  const stack = await mockStack(options);
  const ingress = stack.add(args);
  await stack.done();
  return { ...stack, ingress };
}

export const resolved = (output) => output.promise();
export const isSecret = (value) => typeof value === "object" && value !== null && SECRET in value;

/** Collects what is sent to Pulumi's log as a warning. */
export function warnings() {
  const spy = vi.spyOn(console, "warn").mockImplementation(() => {});
  spy.mockClear();
  return () => spy.mock.calls.map(([text]) => text);
}
