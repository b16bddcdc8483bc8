import * as k8s from "@pulumi/kubernetes";
import { waitForRPCs } from "@pulumi/pulumi/runtime/settings";
import { expect, test, vi } from "vitest";
import { NginxIngress } from "../../../lib/ingress/nginx-ingress";
import { declare } from "../components/stack";

// An SDK before 4.29 drops upsertExistingObjects, so a provider's arguments are noted before the SDK sees them.
vi.mock("@pulumi/kubernetes/provider", async (original) => {
  const { Provider } = await original();
  class NotedProvider extends Provider {
    constructor(name, args, opts) {
      super(name, args, opts);
      this.given = { name, args };
    }
  }
  return { Provider: NotedProvider };
});

/** Installs each ingress on a control plane. `apart` has the children that are not on the provider that was given. */
async function install(ingresses, chooseProvider = (stack) => stack.provider) {
  const stack = await declare({ preview: true });
  const provider = chooseProvider(stack);
  const made = [];
  const transformations = [(child) => void made.push(child)];
  for (const [name, args] of Object.entries(ingresses)) {
    new NginxIngress(name, { controller: "nginx-ingress", ...args }, { provider, transformations });
  }
  await waitForRPCs();
  const apart = made.filter(
    ({ type, resource }) => type.startsWith("kubernetes:") && resource.getProvider(type) !== provider,
  );
  const providers = Object.keys(stack.children).filter((name) => name.endsWith("provider"));
  return { ...stack, apart, providers };
}

test("a namespace that the user names is adopted if it exists, unlike any object that Pulumi would delete", async () => {
  const { apart, provider } = await install({ ingress: { namespace: "edge" } });
  expect(apart).toMatchObject([
    { type: "kubernetes:core/v1:Namespace", name: "ingress-namespace", opts: { retainOnDelete: true } },
  ]);
  expect(apart[0].opts.provider.given.args.upsertExistingObjects).toBe(true);
  expect(provider.given.args).not.toHaveProperty("upsertExistingObjects");
});

test("its provider has the kubeconfig and identity of the control plane's, so the move to it replaces nothing", async () => {
  const { apart, provider } = await install({ ingress: { namespace: "edge" } });
  const { args } = apart[0].opts.provider.given;
  expect(args.kubeconfig).toBe(provider.given.args.kubeconfig);
  expect(args.clusterIdentifier).toBe(provider.given.args.clusterIdentifier);
});

test("two installations share that provider, whose name stays as stacks have stored it", async () => {
  const { providers } = await install({
    a: { namespace: "a", className: "a" },
    b: { namespace: "b", className: "b", exposure: "NodePort" },
  });
  expect(providers.sort()).toEqual(["cp/adopting-provider", "cp/provider"]);
});

test.each([{}, { namespace: "edge", createNamespace: false }])("%j needs no second provider", async (ingress) => {
  expect(await install({ ingress })).toMatchObject({ apart: [], providers: ["cp/provider"] });
});

test("a provider that the user made serves every object", async () => {
  const { apart } = await install({ ingress: { namespace: "edge" } }, () => new k8s.Provider("own", {}));
  expect(apart).toEqual([]);
});
