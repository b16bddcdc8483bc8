// Finds the conditions in a script that do not read as sentences.
import { nodesIn, treeOf, walk } from "./syntax";

const isLogical = (operator) => operator === "&&" || operator === "||";
const sum = (nodes) => nodes.reduce((total, node) => total + termsOf(node), 0);

/** How many tests and commands a condition joins. */
function termsOf(node) {
  switch (node.type) {
    case "AndOr":
    case "CompoundList":
      return sum(node.commands);
    case "Pipeline":
      return node.commands.length === 1 ? termsOf(node.commands[0]) : 1;
    case "Statement":
      return termsOf(node.command);
    case "BraceGroup":
      return termsOf(node.body);
    case "TestLogical":
      return sum(node.operands);
    case "TestNot":
      return termsOf(node.operand);
    case "ArithmeticBinary":
      return isLogical(node.operator) ? sum([node.left, node.right]) : 1;
    case "TestCommand":
    case "TestGroup":
    case "ArithmeticCommand":
    case "ArithmeticGroup":
      return termsOf(node.expression);
    default:
      return 1;
  }
}

const isNegated = (node) => node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Negation");

/** `! a || b`, which takes two turns of the mind to read as "if a, then b". */
const isNegatedChain = ({ commands, operators }) =>
  commands.some((command, index) => isNegated(command) && operators[index] === "||");

/** `-n $a$b` for "a or b is set". */
function isConcatenation({ type, operator, operand }) {
  if (type !== "TestUnary" || !["-n", "-z"].includes(operator)) return false;
  const parts = (operand.parts ?? []).flatMap((part) => (part.type === "DoubleQuoted" ? part.parts : [part]));
  return parts.filter((part) => part.type.endsWith("Expansion")).length > 1;
}

/** A chain that ends a function is what the function's name stands for. */
function isNamedByFunction([statement, list, , definition]) {
  return definition?.type === "Function" && list.commands.at(-1) === statement;
}

const DOES_NOT_RETURN = /^(die|problem|failed|return|exit|continue|break)$/;
const endsInAction = ({ commands }) =>
  nodesIn(commands.at(-1)).some((node) => node.type === "Command" && DOES_NOT_RETURN.test(node.name?.text));

function faultOf(node, ancestors) {
  if (isConcatenation(node)) return "a concatenation";
  if (node.clause && termsOf(node.clause.commands.at(-1)) > 2) return "more than two terms";
  if (node.type !== "AndOr") return undefined;
  if (isNegatedChain(node)) return "a negated chain";
  if (isNamedByFunction(ancestors) && !endsInAction(node)) return undefined;
  return sum(node.commands.slice(0, -1)) > 2 ? "more than two terms" : undefined;
}

export function unreadableConditions(source) {
  return walk(treeOf(source)).flatMap(({ node, ancestors }) => {
    const fault = faultOf(node, ancestors);
    return fault ? [{ line: source.slice(0, node.pos).split("\n").length, fault }] : [];
  });
}
