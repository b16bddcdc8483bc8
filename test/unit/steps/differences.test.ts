import { expect, test } from "vitest";
import { flagDifferences, flagsOf, settingDifferences } from "../../../lib/cluster/adoption/differences";

test("reads flags in each of their spellings", () => {
  expect(flagsOf(["kubelet", "--a=1=2", "--b", "two", "--c", "--d="])).toEqual([
    { name: "a", value: "1=2" },
    { name: "b", value: "two" },
    { name: "c", value: "true" },
    { name: "d", value: "" },
  ]);
});

test("names the flags that the program would lose, but shows no secret", () => {
  const live = flagsOf(["--kept=1", "--changed=1", "--client-secret=hunter2"]);
  expect(flagDifferences("extraArgs", live, flagsOf(["--kept=1", "--changed=2"]))).toEqual([
    'add { name: "changed", value: "1" } to extraArgs',
    'add { name: "client-secret", value: its present value } to extraArgs',
  ]);
});

test("names the settings that somebody chose and the program lacks", () => {
  const settings = {
    live: {
      usual: 1,
      zeroed: 0,
      optional: 0,
      empty: "",
      declared: 2,
      passed: 3,
      driver: false,
      "a.b": { password: "hunter2", list: [1] },
    },
    wanted: { declared: 2, driver: true },
    defaults: { usual: 1, zeroed: 5, optional: null, declared: 1, driver: false },
    except: ["passed"],
    always: ["driver"],
  };
  expect(settingDifferences(["config"], settings)).toEqual([
    "set config.zeroed to 0",
    "set config.optional to 0",
    "set config.driver to false",
    'set config["a.b"].password to its present value',
    'set config["a.b"].list to [1]',
  ]);
});
