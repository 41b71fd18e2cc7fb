// Follows tree-sitter's tree for the structure of a script, while a reader that keeps to bash's rules
// moves through the same text. Every character has to be accounted for, by both, in the same order.
import type { Node } from 'web-tree-sitter';
import type { CommandReader } from './command-reader.ts';
import { Doubt, RESERVED, type Group, type Statement, type Values } from './syntax.ts';

const MAX_GROUP_DEPTH = 64;

const oneOf = (names: string): Set<string> => new Set(names.split(' '));

const COMMANDS = oneOf('command declaration_command unset_command variable_assignment variable_assignments');
const GROUPS = oneOf(
  'subshell compound_statement if_statement while_statement for_statement c_style_for_statement case_statement function_definition',
);
const SEQUENCES = oneOf(
  'program list pipeline redirected_statement heredoc_redirect negated_command do_group elif_clause else_clause case_item',
);
const OPERATORS = oneOf('; & && || | |& ( ) ;; ;& ;;&');

const disagreement = (): Doubt => new Doubt('its syntax is wrong or unusual');

class Follower {
  readonly #reader: CommandReader;
  #body: Statement[] = [];
  #piped = false;
  #depth = 0;

  constructor(reader: CommandReader) {
    this.#reader = reader;
  }

  script(root: Node): Statement[] {
    this.#visit(root);
    if (this.#isAhead(this.#reader.source.length)) throw disagreement();
    return this.#body;
  }

  /** Whether anything before this index is still to be read. */
  #isAhead(index: number): boolean {
    this.#reader.skipToToken();
    return this.#reader.at < index;
  }

  #add(statement: Statement): void {
    this.#body.push(Object.assign(statement, { piped: this.#piped }));
    this.#piped = false;
  }

  #visit(node: Node): void {
    const reader = this.#reader;
    if (node.isMissing) throw disagreement();
    if (!this.#isAhead(node.endIndex)) return;
    const { type } = node;
    if (SEQUENCES.has(type)) this.#children(node);
    else if (reader.sees(/\(\(|\[\[\s/y)) this.#expression(node);
    else if (GROUPS.has(type)) this.#group(node);
    else if (COMMANDS.has(type) || type === 'test_command' || type.endsWith('_redirect'))
      this.#commands(node);
    else this.#token(node);
  }

  #children(node: Node, group?: Group): void {
    const values: Values = { kind: 'values', words: [] };
    for (const [index, child] of node.children.entries()) {
      const field = node.fieldNameForChild(index);
      if (node.type === 'c_style_for_statement' && child.type === '((') {
        this.#reader.skipToToken();
        this.#body.push(...this.#reader.calculation());
      } else if (field !== 'value' && field !== 'variable' && field !== 'name') this.#visit(child);
      else if (this.#isAhead(child.endIndex)) {
        const word = this.#reader.word();
        if (word.source === 'esac') throw disagreement();
        if (field === 'name' && group) group.functionName = word.source;
        else if (field === 'variable') values.variable = word.source;
        else values.words.push(word);
        if (field !== 'name' && this.#body.at(-1) !== values) this.#body.push(values);
      }
    }
  }

  #group(node: Node): void {
    if (++this.#depth > MAX_GROUP_DEPTH) throw new Doubt('it is nested too deeply');
    const group: Group = { kind: 'group', body: [], redirects: [], subshell: node.type === 'subshell' };
    this.#add(group);
    const outer = this.#body;
    this.#body = group.body;
    this.#children(node, group);
    this.#body = outer;
    group.redirects = this.#reader.redirects();
    this.#depth--;
  }

  #expression(node: Node): void {
    const reader = this.#reader;
    const body = reader.sees(/\(/y) ? reader.calculation() : reader.condition();
    if (reader.at !== node.endIndex) throw disagreement();
    this.#add({ kind: 'group', body, redirects: reader.redirects() });
  }

  /** The grammar at times runs a command on into the next line, so one node can hold several. */
  #commands(node: Node): void {
    do {
      const subshell = this.#reader.sees(/\(/y) && node.lastChild;
      if (subshell && subshell.type === 'subshell') return this.#visit(subshell);
      const command = this.#reader.command();
      if (RESERVED.has(command.words[0]?.source ?? '')) throw disagreement();
      this.#add(command);
    } while (this.#isAhead(node.endIndex));
  }

  #token({ type, startIndex, endIndex }: Node): void {
    const reader = this.#reader;
    if (startIndex !== reader.at || reader.source.slice(startIndex, endIndex) !== type) throw disagreement();
    reader.at = endIndex;
    if (!OPERATORS.has(type) && !(RESERVED.has(type) && reader.sees(/[ \t\n;&|()<>]|$/y)))
      throw disagreement();
    const last = this.#body.at(-1);
    if (type === '&' && last) last.background = true;
    this.#piped = type === '|' || type === '|&';
  }
}

export const follow = (root: Node, reader: CommandReader): Statement[] => new Follower(reader).script(root);
