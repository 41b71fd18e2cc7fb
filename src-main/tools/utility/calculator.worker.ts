import { all, create, type MathNode } from 'mathjs';

const math = create(all ?? {}, { number: 'BigNumber', precision: 100 });

// mathjs is a whole language, and this tool never asks. So it gets arithmetic, by list, and no more.
const NODES = new Set([
  'ConstantNode',
  'OperatorNode',
  'ParenthesisNode',
  'SymbolNode',
  'FunctionNode',
  'ArrayNode',
]);
const NAMES = new Set(
  `pi e tau abs sign sqrt cbrt nthRoot pow exp log log2 log10 round floor ceil fix mod gcd lcm factorial combinations
   permutations sin cos tan asin acos atan atan2 sinh cosh tanh hypot min max sum prod mean median std variance`.split(
    /\s+/,
  ),
);

function check(node: MathNode): void {
  if (!NODES.has(node.type) || (math.isConstantNode(node) && typeof node.value === 'string')) {
    throw new Error(`Only arithmetic is supported, and "${node.toString()}" is not.`);
  }
  if (!math.isSymbolNode(node) || NAMES.has(node.name)) return;
  // `min` and the like are caught above; any other name of a function is not a unit.
  if (node.name in math || !math.Unit.isValuelessUnit(node.name)) {
    throw new Error(`Unknown name "${node.name}". Known: ${[...NAMES].join(', ')}, and units.`);
  }
}

export function evaluate(expression: string): string {
  const tree = math.parse(
    expression.replaceAll('**', '^').replaceAll('×', '*').replaceAll('÷', '/').replaceAll('−', '-'),
  );
  tree.traverse(check);
  const value: unknown = tree.evaluate();
  if (typeof value === 'function') throw new Error('A function needs its arguments in parentheses.');
  if (math.isBigNumber(value) && !value.isFinite()) throw new Error('The result is undefined or infinite.');
  // Whole numbers are exact up to the working precision; fractions are rounded well short of it.
  const precision = math.isBigNumber(value) && value.isInteger() ? 100 : 30;
  return math.format(value, { precision, lowerExp: -12, upperExp: 100 });
}
