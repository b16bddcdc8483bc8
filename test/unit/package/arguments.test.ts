// The API reference is made from these doc comments.
import ts from "typescript";
import { expect, it } from "vitest";
import { DEFAULTS } from "../../../lib/cluster/plan/defaults";

const ENTRY_POINTS = ["lib/index.ts", "lib/aws.ts"];
const RESULTS = ["NodeStatus"];

const program = ts.createProgram(ENTRY_POINTS, { module: ts.ModuleKind.Node16, types: [] });
const checker = program.getTypeChecker();
const fields = ENTRY_POINTS.flatMap((entry) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))),
)
  .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol))
  .filter(({ flags, name }) => flags & ts.SymbolFlags.Interface && !RESULTS.includes(name))
  .flatMap((type) =>
    checker
      .getDeclaredTypeOfSymbol(type)
      .getProperties()
      .map((field) => ({
        name: `${type.name}.${field.name}`,
        optional: Boolean(field.flags & ts.SymbolFlags.Optional),
        summary: ts.displayPartsToString(field.getDocumentationComment(checker)),
        default: ts.displayPartsToString(field.getJsDocTags(checker).find(({ name }) => name === "default")?.text),
      })),
  );
const named = (test) => fields.filter(test).map(({ name }) => name);

it("describes every argument", () => {
  expect(named(({ summary }) => !summary)).toEqual([]);
});

it("gives every optional argument a default, and no required one", () => {
  expect(named(({ optional }) => optional)).toEqual(expect.arrayContaining(["Ssh.port", "AwsMachinesArgs.tags"]));
  expect(named((field) => field.optional !== Boolean(field.default))).toEqual([]);
});

it.each(Object.entries(DEFAULTS))("documents the default that the code has for %s", (key, value) => {
  const nested = {
    drainTimeoutSeconds: "Drain.timeoutSeconds",
    backupSchedule: "EtcdBackup.schedule",
    drainForce: "Drain.force",
    reboot: "Maintenance.reboot",
    fileMode: "HostFile.mode",
    readOnly: ".readOnly",
    proofSchedule: "EtcdBackup.proofSchedule",
    bucketPrefix: "S3Bucket.prefix",
    bucketRegion: "S3Bucket.region",
    keptBackups: "EtcdBackup.keep",
    flannelBackend: "Flannel.backend",
    flannelPorts: "Flannel.port",
    virtualIPPort: "PoolVirtualIP.port",
  };
  const field = nested[key] ?? `Args.${key}`;
  const text = key === "flannelPorts" ? `${value.vxlan}, or ${value.wireguard} for "wireguard"` : JSON.stringify(value);
  expect(fields.find(({ name }) => name.endsWith(field)).default).toBe(text);
});
