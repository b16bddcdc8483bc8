// The files in v1/ are what a released version stored. v1/README.md says what each one is.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

export const fixturePath = (name) => resolve("test/unit/formats/v1", name);
export const fixture = (name) => readFileSync(fixturePath(name), "utf8");
export const jsonFixture = (name) => JSON.parse(fixture(name));

// The values that several of the files share.
export const CLUSTER_ID = "1e7740c4c9b5c67b79f5189888121025";
export const CONTROL_PLANE = { owner: "shop/prod/prod", claim: "a8f2d972ef370c995b7f576ca0b64d54" };
export const POOL = { owner: 'team "a" = shop/pool', claim: "8e01c7d522ff15709fd7e776b42a1d50" };
export const NONCES = {
  cp1: "22a9e151afc22e59323b7b1973e8abeb",
  cp2: "a6b6a8602362a6faeef1465bc61cb1fa",
  w1: "d30a0a0fcef5005c8e4e748a569237d9",
  w2: "ceeae72d0ad8be1dc4df8b324db0d6df",
  w3: "a82efdbff16efa211681361859bec06e",
  w4: "a7dc660d611d32c8aad7ba2152565154",
};
export const HOST_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcH";
export const LOGIN = {
  user: "ubuntu",
  privateKey:
    "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIC7TUG+gVqp/dImb3n8Q4cXNPi3NLQuHLMSmqQiIKjTz\n-----END PRIVATE KEY-----\n",
};
export const POOL_MACHINES = {
  w1: { host: "192.0.2.21", ssh: LOGIN },
  w2: { host: "192.0.2.32", ssh: LOGIN, id: "second" },
  "w4.example.com": { host: "2001:db8::24", ssh: LOGIN, offline: true },
};
