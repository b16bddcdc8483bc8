// Compares the plan that a preview prints with what the run then does.
import { expect } from "vitest";

/** Each deed, with the words for it in a plan. */
const DEEDS = {
  drain: /\bdrain\b/,
  join: /\bjoin\b/,
  wipe: /WIPE/,
  upgrade: /\bupgrade\b/,
  kubelet: /restart .*the kubelet/,
  containerd: /restart .*containerd/,
  etcd: /restart .*etcd/,
  "kube-apiserver": /restart .*the API server/,
  "kube-controller-manager": /restart .*the controller manager/,
  "kube-scheduler": /restart .*the scheduler/,
};

/** The lines of all components' plans, as [names, action]. */
export function planLines(printed) {
  const plans = printed.match(/^ *(ControlPlane|WorkerPool) ".*"( is deleted)?\n( {6}\S.*\n)+/gm) ?? [];
  const lines = plans.flatMap((plan) => plan.trimEnd().split("\n").slice(1));
  return lines.map((line) => line.trim().split(/ {2,}/));
}

/** What the plan says will happen and what it says may, each as "NODE DEED". */
function planned(printed) {
  const [will, may] = [[], []];
  for (const [names, action] of planLines(printed)) {
    const [certain, doubtful = ""] = action.replace(/\(.*?\)/g, "").split(/\bmay\b(.*)/s);
    const isOpen = /drifted|last run|this version|catch up/.test(action);
    // Only the machine tells whether it is adopted or joins.
    const isEitherOr = action.startsWith("adopt");
    const staysUndrained = action.includes("only node is not drained");
    for (const node of names.replace(/ \(.*?\)/g, "").split(", ")) {
      for (const [deed, words] of Object.entries(DEEDS)) {
        const isCertain = words.test(certain) && !isEitherOr && !(deed === "drain" && staysUndrained);
        if (isCertain) will.push(`${node} ${deed}`);
        if (words.test(certain) || words.test(doubtful) || (isOpen && deed !== "wipe")) may.push(`${node} ${deed}`);
      }
    }
  }
  return { will, may };
}

/** From the run's progress lines. A join and an upgrade restart what they have to, which no plan lists. */
function done(printed) {
  const each = (pattern, deedsOf) => [...printed.matchAll(pattern)].flatMap(deedsOf);
  const whole = [
    ...each(/(\S+): (?:joining the|making the cluster)/g, ([, node]) => `${node} join`),
    ...each(/(\S+): upgrading the kubelet/g, ([, node]) => `${node} upgrade`),
  ];
  const restarts = each(/(\S+): restarting ([a-z -]+)$/gm, ([, node, what]) =>
    what.split(" ").map((one) => `${node} ${one}`),
  );
  return [
    ...whole,
    ...each(/: draining (\S+), for/g, ([, node]) => `${node} drain`),
    ...each(/(\S+) \(\S+\) was wiped/g, ([, node]) => `${node} wipe`),
    ...restarts.filter((deed) => !whole.some((other) => other.split(" ")[0] === deed.split(" ")[0])),
  ];
}

/** Previews, and runs `up`, which must do all that the plan said it will, and nothing that it did not say it may. */
export async function upAsPlanned(stack) {
  const previewed = await stack.pulumi("preview");
  const { will, may } = planned(previewed);
  const printed = await stack.up();
  const deeds = done(printed);
  expect(
    { notDone: will.filter((deed) => !deeds.includes(deed)), notPlanned: deeds.filter((deed) => !may.includes(deed)) },
    JSON.stringify(planLines(previewed)),
  ).toEqual({ notDone: [], notPlanned: [] });
  return { printed, deeds: [...new Set(deeds)].sort() };
}
