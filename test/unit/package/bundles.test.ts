// The other unit tests load lib/. A bundle leaves out the parts of its libraries that it seems not to need.
import { createRequire } from "node:module";
import { expect, it } from "vitest";
import * as index from "../../../lib";
import * as aws from "../../../lib/aws";
import { pool, scratch } from "../aws/fixtures";

const built = (name) => createRequire(__filename)(`../../../dist/${name}.js`);

it("have the exports of their sources", () => {
  expect(Object.keys(built("index")).sort()).toEqual(Object.keys(index).sort());
  expect(Object.keys(built("aws")).sort()).toEqual(Object.keys(aws).sort());
});

it("write and read manifests", () => {
  const { generateAwsMachines, loadAwsMachines, writeAwsMachines } = built("aws");
  const folder = scratch();
  writeAwsMachines(folder, generateAwsMachines(pool));
  expect(loadAwsMachines(folder)).toEqual(aws.generateAwsMachines(pool));
});

it("explain bad arguments", () => {
  const generate = () => built("aws").generateAwsMachines({ ...pool, count: "2", publicIP: true });
  expect(generate).toThrow(/count must be a .*number, not a string.*did you mean publicIp\?/s);
});
