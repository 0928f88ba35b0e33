// The terminals, expressions and statements that both grammars share.
//
// A rule is visible only where the next byte doesn't tell the AST builder what follows.

const fs = require('fs');

const source = fs.readFileSync(`${__dirname}/src/class.rs`, 'utf8').replace(/\/\/.*/g, '');
const first = Number(source.match(/FIRST: u8 = (\d+)/)[1]);
const classes = source.split('classes! {')[1].match(/[A-Z_]+/g);

// Classes that the grammars treat alike are one terminal, which keeps the tables small.
const groups = {
  LITERAL: ['NUMBER', 'CHARACTER', 'TRUE', 'FALSE', 'THIS'],
  ADDITIVE: ['PLUS', 'MINUS'],
  MULTIPLICATIVE: ['STAR', 'SLASH', 'PERCENT'],
  SHIFT: ['SHIFT_LEFT', 'SHIFT_RIGHT'],
  RELATION: ['LESS', 'LESS_EQUAL', 'GREATER', 'GREATER_EQUAL'],
  EQUALITY: ['EQUAL', 'NOT_EQUAL'],
  NEGATION: ['NOT', 'COMPLEMENT'],
  STEP: ['INCREMENT', 'DECREMENT'],
  COMPOUND_ASSIGN: classes.filter(name => name.endsWith('_ASSIGN')),
  JUMP: ['BREAK', 'CONTINUE', 'DISCARD'],
};
const runs = ['STRING', 'EFFECT', 'TECHNIQUE'];
for (const name of classes) {
  if (!Object.values(groups).flat().includes(name)) groups[name] = [name];
}

const byte = name => `\\x${(first + classes.indexOf(name)).toString(16)}`;
const terminals = Object.fromEntries(Object.entries(groups).map(([name, members]) => [
  `_${name}`,
  _ => new RegExp(`[${members.map(byte).join('')}]${runs.includes(name) ? '+' : ''}`),
]));

// A shift or a reduction costs twenty times as much as a byte in the lexer. So the commonest
// phrases with no precedence in them are also terminals: `a.b[i]` and `(a.b, -1)`.
const pattern = text => new RegExp(text.replace(/[A-Z_]{2,}/g, byte).replace(/ /g, ''));
const ACCESS = '(DOT NAME | OPEN_BRACKET (NUMBER | NAME (DOT NAME)*) CLOSE_BRACKET)';
const ATOM = `MINUS? (NUMBER | NAME ${ACCESS}*)`;
terminals._access_chain = _ => pattern(`NAME ${ACCESS}+`);
terminals._atoms = _ => pattern(`OPEN_PAREN (${ATOM} (COMMA ${ATOM})*)? CLOSE_PAREN`);

const PREC = { ASSIGN: 1, ANNOTATION: 2, PREFIX: 20, POSTFIX: 21 };

// From the loosest to the tightest.
const BINARY = [
  'OR', 'XOR', 'AND', 'BIT_OR', 'BIT_XOR', 'BIT_AND',
  'EQUALITY', 'RELATION', 'SHIFT', 'ADDITIVE', 'MULTIPLICATIVE',
];

const list1 = ($, item) => seq(item, repeat(seq($._COMMA, item)));
const list = ($, item) => optional(list1($, item));
const parens = ($, ...inner) => seq($._OPEN_PAREN, ...inner, $._CLOSE_PAREN);
const brackets = ($, ...inner) => seq($._OPEN_BRACKET, ...inner, $._CLOSE_BRACKET);
const expression = $ => list1($, $._value);
const callArguments = $ => choice($._atoms, parens($, list($, $._value)));
const parameters = $ => parens($, choice(list($, $._parameter), $._VOID));
const condition = $ => choice(expression($), $.condition_variable);
const members = ($, member) => seq($._OPEN_MEMBERS, member, $._CLOSE_BRACE);

const binary = ($, operators) => choice(...operators.map(name =>
  prec.left(3 + BINARY.indexOf(name), seq($._value, $[`_${name}`], $._value))));

const postfix = ($, ...others) => prec(PREC.POSTFIX, seq($._value, choice(
  callArguments($), brackets($, expression($)), seq($._DOT, $._NAME), $._STEP, ...others)));

const values = $ => [
  $._NAME, $._path, $._LITERAL, $._STRING, $._parenthesized, $._prefix, $._cast, $._construct,
  $._access_chain, $._postfix, $.binary, $.assignment, $.conditional,
];

const rules = {
  _parenthesized: $ => parens($, expression($)),
  _prefix: $ => prec(PREC.PREFIX, seq(choice($._ADDITIVE, $._NEGATION, $._STEP), $._value)),
  _cast: $ => prec(PREC.PREFIX, seq($._OPEN_CAST, $._type, $._CLOSE_PAREN, $._value)),
  assignment: $ => prec.right(PREC.ASSIGN,
    seq($._value, choice($._ASSIGN, $._COMPOUND_ASSIGN), $._value)),
  conditional: $ => prec.right(PREC.ASSIGN,
    seq($._value, $._QUESTION, expression($), $._COLON, $._value)),

  _initializer: $ => choice($._value, $._initializer_list),
  _initializer_list: $ => seq(
    $._OPEN_BRACE, optional(seq(list1($, $._initializer), optional($._COMMA))), $._CLOSE_BRACE),

  _type_name: $ => choice($._NAME, $._path),
  _type_extents: $ => seq(
    optional($._type_extents), $._OPEN_EXTENT, optional($._value), $._CLOSE_BRACKET),
  _extents: $ => seq(optional($._extents), brackets($, optional($._value))),

  _statement: $ => choice(
    $._KNOWN, $.broken, $._SEMICOLON, $.expression_statement, $._local_declaration, $._block,
    $._attributed, $._if, $._while, $._do, $._for, $._switch, $._label, $.jump),
  broken: $ => $._BROKEN,
  expression_statement: $ => seq(expression($), $._SEMICOLON),
  _block: $ => seq($._OPEN_BRACE, optional($._statements), $._CLOSE_BRACE),
  // Left recursion, as `repeat` costs a second reduction for each statement.
  _statements: $ => seq(optional($._statements), $._statement),
  _attributed: $ => seq($._attribute_list, $._statement),
  _if: $ => prec.right(seq(
    $._IF, $._test, $._statement, optional(seq($._ELSE, $._statement)))),
  _while: $ => seq($._WHILE, parens($, condition($)), $._statement),
  _do: $ => seq($._DO, $._statement, $._WHILE, parens($, expression($)), $._SEMICOLON),
  _for: $ => seq(
    $._FOR,
    parens($,
      choice($._SEMICOLON, $.expression_statement, $.variables),
      optional(condition($)), $._SEMICOLON, optional(expression($))),
    $._statement),
  _label: $ => seq(choice(seq($._CASE, $._value), $._DEFAULT), $._COLON),
  jump: $ => seq(choice($._JUMP, seq($._RETURN, optional(expression($)))), $._SEMICOLON),
  condition_variable: $ => seq($._type, $._NAME, $._ASSIGN, $._initializer),

  ...terminals,
};

module.exports = {
  BINARY, PREC, binary, brackets, callArguments, condition, expression, list, list1, members,
  parameters, parens, postfix, rules, values,
};
