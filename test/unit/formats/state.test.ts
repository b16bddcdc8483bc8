// What the steps of version 0.1.0 left in a stack's state.

import { brotliCompressSync, brotliDecompressSync } from "node:zlib";
import * as pulumi from "@pulumi/pulumi";
import { describe, expect, it } from "vitest";
import { decodeMemory, unpack } from "../../../lib/cluster/records/memory";
import { readAnswer } from "../../../lib/cluster/shell/answer";
import { claimStep } from "../../../lib/cluster/steps/claim/resource";
import { IDENTITY_ANSWER } from "../../../lib/cluster/steps/init/program";
import { planRelease } from "../../../lib/cluster/steps/release/plan";
import { departuresOf, planDestroy } from "../../../lib/cluster/steps/roster/memory";
import { knownValue } from "../../../lib/pulumi/checked-arguments";
import { CLUSTER_ID, fixture, HOST_KEY, jsonFixture, LOGIN, NONCES, POOL, POOL_MACHINES } from "./fixtures";

const ROSTER_ID = "88925aa6-1e74-4e8f-8d5c-bc7aff9f4d29";
const memoryOf = (step) => decodeMemory(fixture(`memory-${step}.txt`));

describe("a stored memory", () => {
  const nonces = { w1: NONCES.w1, w2: NONCES.w2, "w4.example.com": NONCES.w4 };

  it("of a roster has the listed and the departed machines, with their logins", () => {
    const proxy = { host: "bastion.example.com", user: "jump", password: "throwaway" };
    expect(memoryOf("roster")).toEqual({
      id: ROSTER_ID,
      nextSerial: 3,
      listed: POOL_MACHINES,
      departures: [
        { serial: 0, name: "w2", host: "192.0.2.22", ssh: LOGIN, id: "first", removed: false, spared: false },
        { serial: 1, name: "w3", host: "192.0.2.23", ssh: { ...LOGIN, proxy }, removed: true, spared: false },
        { serial: 2, name: "w5", host: "192.0.2.25", ssh: LOGIN, offline: true, removed: true, spared: false },
      ],
    });
  });

  it("of a roster tells a delete which machines to wipe", () => {
    expect(planDestroy(memoryOf("roster")).map(({ host, need }) => [host, need])).toEqual([
      ["192.0.2.21", "required"],
      ["192.0.2.32", "required"],
      ["2001:db8::24", "required"],
      ["192.0.2.22", "precaution"],
      ["192.0.2.23", "precaution"],
    ]);
  });

  it("of release-replaced has the departures whose names may come back", () => {
    const waiting = [{ serial: 1, nonce: NONCES.w3 }, { serial: 2 }];
    const expected = { rosterId: ROSTER_ID, nextSerial: 3, waiting, nonces, warnings: [], madeAt: 1798279360642 };
    expect(memoryOf("release-replaced")).toEqual(expected);
  });

  it("of release-departed has its warnings", () => {
    const warnings = [expect.stringContaining("w5 (192.0.2.25) was not wiped")];
    const expected = { rosterId: ROSTER_ID, nextSerial: 3, waiting: [], nonces, warnings, madeAt: 1798279361447 };
    expect(memoryOf("release-departed")).toEqual(expected);
  });

  it.each(["replaced", "departed"])("of release-%s wipes nothing again, and protects the offline machine", (which) => {
    const departures = departuresOf(memoryOf("roster"));
    const facts = { which, wipe: true, departures, nonces: { w1: NONCES.w1, w2: NONCES.w2 }, keep: [] };
    const { visits, keep } = planRelease(facts, memoryOf(`release-${which}`));
    expect(visits).toEqual([]);
    expect(keep).toContain(NONCES.w4);
  });

  it("of a pool's join has a digest of each join", () => {
    expect(memoryOf("join")).toEqual({ done: ["263ace0ccdb44281", "3d3e3bc46afc9b43"] });
  });

  it("is refused in an unknown format", () => {
    const packed = JSON.parse(brotliDecompressSync(Buffer.from(fixture("memory-roster.txt"), "base64")));
    const newer = brotliCompressSync(JSON.stringify({ ...packed, version: 99 })).toString("base64");
    expect(() => decodeMemory(newer)).toThrow(/format 99.*Update the package/);
  });
});

describe("a stored request", () => {
  const remote = (step) => ({
    command: `bash -c 'SCRIPT=$(cat); eval "$SCRIPT"'`,
    text: expect.stringContaining(`${step}() {`),
  });

  it("of a roster has its machines and the script that wipes them", () => {
    expect(unpack(jsonFixture("request-roster.json"))).toEqual({
      step: "roster",
      claim: POOL.claim,
      wipe: true,
      machines: POOL_MACHINES,
      remote: remote("step_wipe"),
    });
  });

  it("of retire has the control plane's members and how to drain", () => {
    expect(unpack(jsonFixture("request-retire.json"))).toEqual({
      step: "retire",
      ...POOL,
      members: {
        cp1: { host: "192.0.2.11", ssh: { ...LOGIN, port: 22, hostKey: HOST_KEY } },
        cp2: { host: "192.0.2.12", ssh: { ...LOGIN, port: 2222 } },
      },
      nodeCount: 3,
      drain: { timeoutSeconds: 90, force: true },
      remote: remote("step_retire"),
    });
  });

  it("is refused in an unknown format", () => {
    const newer = { ...jsonFixture("request-retire.json"), version: 99 };
    expect(() => unpack(newer)).toThrow(/format 99.*Update the package/);
  });
});

// These two steps never run again, so a stack keeps their first output for as long as it has the component.
describe("the stored output", () => {
  it("of the claim step gives the claim and the first default owner", async () => {
    const newResource = ({ name }) => ({ id: name, state: { stdout: fixture("claim-stdout.txt") } });
    await pulumi.runtime.setMocks({ newResource, call: () => ({}) }, "shop", "renamed");
    const { ownership } = claimStep({ name: "pool", plan: pulumi.output({ args: {} }) });
    expect(await knownValue(ownership)).toEqual({ claim: POOL.claim, owner: "shop/prod/pool" });
  });

  it("of init gives the cluster's identity and CA", () => {
    const expected = { cluster: CLUSTER_ID, nonce: NONCES.cp1, caCertificate: fixture("ca.crt") };
    expect(readAnswer(IDENTITY_ANSWER, fixture("init-stdout.txt"))).toEqual(expected);
  });
});
