// Failures from public reports, on sites as people really have them. The tests share a cluster, and run in order.
import { afterAll, beforeAll, describe } from "vitest";
import { etcdCare } from "./field/etcd";
import { neighbours } from "./field/neighbours";
import { brokenNetworks, unfitNewcomer } from "./field/network";
import { ownSettings } from "./field/settings";
import { Site } from "./field/site";

function onSite(title, machines, ...parts) {
  describe(title, () => {
    const site = new Site();
    beforeAll(() => site.start(machines));
    afterAll(() => site.lab?.down());
    for (const part of parts) part(site);
  });
}

onSite("one member and two workers", ["cp1", "w1", "w2"], unfitNewcomer, brokenNetworks, ownSettings, neighbours);
onSite("three members", ["cp1", "cp2", "cp3"], etcdCare);
