// A sample of Kubernetes' conformance tests. `npm run test:conformance` runs them all.
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startSuite } from "./conformance/suite";

/** By subject, a part of each test's name. */
const SAMPLE = {
  networking: [
    "intra-pod communication: udp",
    "node-pod communication: http",
    "create a functioning NodePort service",
    "session affinity work for service with type clusterIP",
    "same hostPort but different hostIP and protocol",
  ],
  DNS: ["provide DNS for the cluster", "provide DNS for services", "provide DNS for pods for Subdomain"],
  storage: [
    "EmptyDir volumes should support (non-root,0644,tmpfs)",
    "Secrets should be consumable from pods in volume [",
    "support subpaths with secret pod",
  ],
  scheduling: ["NodeSelector is respected if matching", "validates basic preemption works"],
  "the API": [
    "be able to deny attaching pod",
    "using the current Aggregator",
    "delete pods created by rc when not orphaning",
    "remote command execution over websockets",
  ],
};

describe("a cluster of one member and two workers", () => {
  let suite, names;

  beforeAll(async () => {
    suite = await startSuite("conformance");
    await suite.up();
    names = await suite.names();
  });
  afterAll(() => suite?.lab.down());

  test.each(Object.entries(SAMPLE))("passes upstream's tests of %s", async (subject, parts) => {
    const chosen = parts.flatMap((part) => names.filter((name) => name.includes(part)));
    expect(chosen).toHaveLength(parts.length);
    const results = await suite.run(chosen, join(suite.lab.folder, "reports", subject));
    expect(results.filter(({ passed }) => !passed)).toEqual([]);
  });
});
