// What one function of a script, or its top level, calls, reads, sets and reports.
import { nodesIn, sourceOf, treeOf } from "./syntax";

/** Functions and builtins that run their arguments, with the number of arguments that come before the command. */
const RUNNERS = {
  await: 3,
  wait_for: 2,
  within: 1,
  limited: 1,
  found: 1,
  collect: 1,
  yes_or_no: 0,
  trap: 0,
  with_http_proxy: 0,
};
const SETTERS = ["local", "declare", "export", "read", "mapfile", "printf"];

/** The variables of a contract are in capitals, and local ones are not. */
const GLOBAL = /^[A-Z][A-Z0-9_]*/;
/** A bare word of this form names a function wherever it stands, as in `UNDO=undo_join`. */
const FUNCTION_NAME = /^[a-z][a-z0-9]*(_[a-z0-9]+)+$/;

const isLiteral = (word) => word?.type === "Word" && /^[^$"'`]+$/.test(word.text);

/** The command itself, and each command that it runs in turn. */
function commandWords([first, ...rest]) {
  if (!isLiteral(first)) return [];
  const skipped = Object.hasOwn(RUNNERS, first.text) ? RUNNERS[first.text] : undefined;
  return [first.text, ...(skipped === undefined ? [] : commandWords(rest.slice(skipped)))];
}

function callsIn(node) {
  if (node.type === "Assignment") {
    return (node.value.elements ?? [node.value]).map(({ text }) => text).filter((text) => FUNCTION_NAME.test(text));
  }
  if (node.type !== "Command") return [];
  const isDeclaration = ["unset", "shopt", ...SETTERS].includes(node.name?.text);
  const named = isDeclaration ? [] : node.args.map(({ text }) => text).filter((text) => FUNCTION_NAME.test(text));
  return [...commandWords([node.name, ...node.args]), ...named];
}

function readsIn(node) {
  if (node.type === "SimpleExpansion") return [{ name: node.text.slice(1) }];
  if (node.type === "ParameterExpansion")
    return [{ name: node.parameter, hasDefault: node.operation?.type === "Default" }];
  if (node.type === "ArithmeticWord") return [{ name: node.value }];
  return node.type === "TestUnary" && node.operator === "-v"
    ? [{ name: node.operand.value, hasDefault: true, asksIfSet: true }]
    : [];
}

function setsIn(node) {
  // Setting one element of an array does not make the array.
  if (node.type === "Assignment") return node.index ? [] : [node.name];
  if (node.type === "For") return [node.name.text];
  if (node.type !== "Command" || !SETTERS.includes(node.name?.text)) return [];
  return node.args.filter(isLiteral).map(({ text }) => text);
}

function reportsIn(node) {
  if (node.type !== "Command" || !/^report(_row|_lines)?$/.test(node.name?.text) || !isLiteral(node.args[0])) return [];
  const [key, ...values] = node.args;
  const columns = node.name.text === "report_row" ? values.map(({ value }) => value.split("=")[0]) : undefined;
  return [{ key: key.text, columns }];
}

function usesOf(roots) {
  const nodes = roots.flatMap(nodesIn);
  const globalName = (text) => GLOBAL.exec(text)?.[0];
  return {
    calls: nodes.flatMap(callsIn),
    reads: nodes
      .flatMap(readsIn)
      .flatMap((read) => (globalName(read.name) ? { ...read, name: globalName(read.name) } : [])),
    sets: nodes.flatMap(setsIn).flatMap((name) => globalName(name) ?? []),
    reports: nodes.flatMap(reportsIn),
  };
}

export function usesOfSource(source) {
  const commands = treeOf(source).commands.map(({ command }) => command);
  const functions = commands.filter(({ type }) => type === "Function");
  return {
    topLevel: usesOf(commands.filter(({ type }) => type !== "Function")),
    functions: functions.map(({ name, body }) => ({ name: name.text, ...usesOf([body]) })),
  };
}

const parsed = new Map();

export function usesOfScript(name) {
  if (!parsed.has(name)) parsed.set(name, usesOfSource(sourceOf(name)));
  return parsed.get(name);
}
