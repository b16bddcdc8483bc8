// The package's Pulumi schema, from which `pulumi package add` makes the SDKs of other languages. It is read from the
// declarations in dist/. Pulumi's own analyzer takes no unions of literals, and leaves out the defaults.
import { readFileSync } from "node:fs";
import ts from "typescript";

const ENTRY = "dist/index.d.ts";
const COMPONENTS = ["ControlPlane", "WorkerPool", "PrivateRegistry", "NginxIngress"];
/** An output must have the type of the argument that takes it, and SDKs add "Args" to the names of types themselves. */
const RENAMED = { ClusterOutputs: "Cluster", NodeArgs: "Node" };
const SECRET_OUTPUTS = ["kubeconfig"];

const token = (name) => `pulumi-kubeadm:index:${name}`;
const reference = (name) => ({ $ref: `#/types/${token(name)}` });

/** Arguments that only the plugin has. */
const MORE_INPUTS = {
  NginxIngress: {
    cluster: {
      ...reference("Cluster"),
      description:
        "The `cluster` of a ControlPlane in this program, to install on.\n\nDefault: the cluster of the Kubernetes provider in the option `providers`",
    },
  },
};

export function pluginSchema() {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  const program = ts.createProgram([ENTRY], { strict: true, module: ts.ModuleKind.Node16, types: [] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY)));
  const types = {};

  function declared(name) {
    const symbol = exported.find((one) => one.name === name);
    if (!symbol) throw new Error(`The schema has no place for ${name}, which the package does not export.`);
    return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  }

  function wordsOf(property) {
    const { types: choices = [] } = checker.getTypeOfSymbol(property);
    return choices.filter((choice) => choice.isStringLiteral()).map(({ value }) => JSON.stringify(value));
  }

  function description(symbol) {
    const summary = ts.displayPartsToString(symbol.getDocumentationComment(checker));
    const defaults = symbol.getJsDocTags(checker).filter(({ name }) => name === "default");
    const words = symbol.flags & ts.SymbolFlags.Property ? wordsOf(symbol) : [];
    return [
      summary,
      ...(words.length > 0 ? [`One of: ${words.join(", ")}`] : []),
      ...defaults.map(({ text }) => `Default: ${ts.displayPartsToString(text)}`),
    ].join("\n\n");
  }

  /** `isPlain` says that an argument cannot be an Output at this depth. It ends at the first `Input`. */
  function typeOf(node, isPlain) {
    const plain = isPlain ? { plain: true } : {};
    if (ts.isArrayTypeNode(node)) return { type: "array", items: typeOf(node.elementType, isPlain), ...plain };
    // The only union that is written out is an output's `T | undefined`.
    if (ts.isUnionTypeNode(node)) return typeOf(node.types[0], isPlain);
    const name = ts.isTypeReferenceNode(node) ? node.typeName.getText().replace("pulumi.", "") : node.getText();
    const inner = node.typeArguments?.at(-1);
    if (name === "Input" || name === "Output") return typeOf(inner, false);
    if (name === "Record") {
      // Pulumi's generator for Go writes no type for plain entries, and its SDK then does not compile.
      return { type: "object", additionalProperties: { ...typeOf(inner, isPlain), plain: undefined }, ...plain };
    }
    if (name === "unknown" || name === "any") return { $ref: "pulumi.json#/Any" };
    // Every number of the package is whole.
    if (name === "number") return { type: "integer", ...plain };
    if (name === "string" || name === "boolean") return { type: name, ...plain };
    return { ...namedType(name, isPlain), ...plain };
  }

  function namedType(name, isPlain) {
    const inSchema = RENAMED[name] ?? name;
    const symbol = declared(name === "ClusterOutputs" ? "Cluster" : name);
    // A choice of words is no enum, since Pulumi's YAML cannot pass an output that holds one on to an argument.
    if (symbol.flags & ts.SymbolFlags.TypeAlias) return { type: "string" };
    const members = checker.getDeclaredTypeOfSymbol(symbol).getProperties();
    types[token(inSchema)] = { type: "object", description: description(symbol), ...fields(members, isPlain) };
    return reference(inSchema);
  }

  function fields(symbols, isPlain) {
    const field = (one) => [one.name, { ...typeOf(one.valueDeclaration.type, isPlain), description: description(one) }];
    const isRequired = ({ flags, valueDeclaration }) =>
      !(flags & ts.SymbolFlags.Optional) && !valueDeclaration.type.getText().includes("| undefined");
    return {
      properties: Object.fromEntries(symbols.map(field)),
      required: symbols.filter(isRequired).map(({ name }) => name),
    };
  }

  function component(name) {
    const inputs = fields(checker.getDeclaredTypeOfSymbol(declared(`${name}Args`)).getProperties(), true);
    const ownFields = [...declared(name).members.values()].filter(
      ({ flags, name }) => flags & ts.SymbolFlags.Property && !name.startsWith("#"),
    );
    const outputs = fields(ownFields, false);
    for (const key of SECRET_OUTPUTS) if (key in outputs.properties) outputs.properties[key].secret = true;
    return {
      description: description(declared(name)),
      isComponent: true,
      inputProperties: { ...inputs.properties, ...MORE_INPUTS[name] },
      requiredInputs: inputs.required,
      ...outputs,
    };
  }

  return {
    name: manifest.name,
    version: manifest.version,
    description: manifest.description,
    license: manifest.license,
    resources: Object.fromEntries(COMPONENTS.map((name) => [token(name), component(name)])),
    types,
    language: {
      python: { packageName: "pulumi_kubeadm", respectSchemaVersion: true, pyproject: { enabled: true } },
      go: { importBasePath: "example.com/pulumi-kubeadm/sdk/go/kubeadm", respectSchemaVersion: true },
    },
  };
}
