import { expect, it } from "vitest";
import { controlPlaneProblems } from "../../../lib/cluster/validate/control-plane";
import { nodesFrom } from "../../../lib/project/host-list";

it.each([
  "192.0.2.1,192.0.2.2",
  "192.0.2.2, 192.0.2.1",
  "192.0.2.1 192.0.2.2",
  " 192.0.2.1,\r\n\t192.0.2.2,\n",
  '["192.0.2.1", " 192.0.2.2 "]',
])("reads %j as two hosts", (text) => {
  expect(nodesFrom("hosts", text)).toEqual({
    "node-192-0-2-1": { host: "192.0.2.1" },
    "node-192-0-2-2": { host: "192.0.2.2" },
  });
});

it.each(["", " \n", ",", "[]", "{}"])("reads %j as no hosts", (text) => {
  expect(nodesFrom("workers", text)).toEqual({});
});

it.each([
  ["cp1", "cp1"],
  ["CP1.Example.com.", "cp1.example.com"],
  ["2001:DB8::1", "node-2001-db8--1"],
  ["2001:db8::", "node-2001-db8--0"],
])("gives %s the valid Node name %s", (host, name) => {
  const nodes = nodesFrom("hosts", host);
  expect(nodes).toEqual({ [name]: { host } });
  expect(controlPlaneProblems({ version: "1.37.3", nodes })).toEqual([]);
});

it("reads a map of hosts and whole nodes", () => {
  const b = { host: "192.0.2.2", offline: true };
  expect(nodesFrom("hosts", JSON.stringify({ a: "192.0.2.1", b }))).toEqual({ a: { host: "192.0.2.1" }, b });
});

it.each([
  ["[192.0.2.1, 192.0.2.2]", "is not JSON. Give hosts with commas"],
  ['[{"host": "a"}]', "lists something that is not a host"],
  ["a.example.com,A.example.com.", "lists A.example.com. twice"],
])("refuses %s", (text, message) => {
  expect(() => nodesFrom("workers", text)).toThrow(`The config value workers ${message}`);
});
