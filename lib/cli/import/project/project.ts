// From a draft to the components of a project, and all that its user must be told.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { controlPlaneProblems } from "../../../cluster/validate/control-plane";
import { ingressProblems } from "../../../ingress/validate/arguments";
import { privateRegistryProblems } from "../../../registry/validate";
import type { Draft } from "../draft";
import type { Account } from "../files/account";
import { freeName, type Lookup, lookupsIn } from "../lookup";
import { checked, type Findings, poolProblems } from "./check";
import { type Component, componentsOf, pruned, slug } from "./components";
import { setCourse } from "./course";
import { secretHider } from "./secrets";

export interface Components {
  controlPlane: Component;
  /** Without `cluster`. Neither they nor the control plane have `registries`, which the program gives to all. */
  pools: Component[];
  registries: Component[];
  ingress?: Component;
}

export interface Project extends Components, Account {
  name: string;
  tool: string;
  verdict: "adopt" | "rebuild";
  /** Why it must be rebuilt. */
  obstacles: string[];
  /** The keys of the stack's config that the program needs. */
  config: Lookup[];
  todo: string[];
  notes: string[];
}

const NO_KEYS: Account = { mapped: [], defaults: [], leftOut: [] };

export function projectOf(draft: Draft, account: Account = NO_KEYS): Project {
  const adopt = setCourse(draft);
  if (!draft.machines.some(({ role }) => role === "control-plane")) {
    draft.machines.push({ role: "control-plane", args: {} });
    draft.notes.push(
      "No control-plane machine was found, so the program has one whose address comes from the stack's config.",
    );
  }
  const name =
    slug(String(draft.controlPlane.clusterName ?? "").replace(/\.local$/, "")).replaceAll(".", "-") || "cluster";
  const findings: Findings = { leftOut: [], todo: [] };
  const components = checkedComponents(draft, name, adopt, findings);
  const lookups = lookupsIn(components);
  const missing = lookups.filter((one) => one.isFile && !existsSync(one.name.replace(/^~/, homedir())));
  const todo = [
    ...draft.todo,
    ...findings.todo,
    ...missing.map(
      ({ name }) => `The program reads ${name}, which is not on this computer. Put it there, or change the path.`,
    ),
  ];
  if (adopt && findings.leftOut.length > 0) {
    todo.push(
      "The package refuses some settings, which are under Left out. Adoption stops at those that the cluster has.",
    );
  }
  return {
    name,
    tool: draft.tool,
    verdict: adopt ? "adopt" : "rebuild",
    obstacles: [...new Set(draft.obstacles)],
    ...components,
    config: lookups.filter(({ isFile }) => !isFile),
    todo: [...new Set(todo)],
    notes: [...new Set(draft.notes)],
    ...account,
    leftOut: [...findings.leftOut, ...account.leftOut],
  };
}

function checkedComponents(draft: Draft, name: string, adopt: boolean, findings: Findings): Components {
  const hide = secretHider();
  const finish = ({ name, args }: Component, problems: Parameters<typeof checked>[1]): Component =>
    checked({ name, args: hide(pruned(args), name) }, problems, findings);
  const dealt = componentsOf(draft, name, adopt);
  const controlPlane = finish(dealt.controlPlane, controlPlaneProblems);
  const taken = new Set<string>();
  const registries = draft.registries.map((args) => {
    return finish({ name: freeName(slug(String(args.host)) || "registry", taken, "-"), args }, privateRegistryProblems);
  });
  return {
    controlPlane,
    pools: dealt.pools.map((pool) => finish(pool, poolProblems(controlPlane.args))),
    // A registry with a host alone needs no declaring.
    registries: registries.filter(({ args }) => Object.keys(args).length > 1),
    ingress: draft.ingress && finish({ name: "ingress", args: draft.ingress }, ingressProblems),
  };
}
