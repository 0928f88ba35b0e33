// HLSL 2016 to 2021.

const {
  BINARY, PREC, binary, brackets, callArguments, condition, list, list1, members, parameters,
  parens, postfix, rules, values,
} = require('../common');

const OPERATORS = BINARY.filter(name => name !== 'XOR');

const angles = ($, item) => seq($._OPEN_TEMPLATE, list($, item), $._CLOSE_TEMPLATE);
const declaratorEnd = $ => seq(
  optional($._annotations), optional($._EFFECT), optional(seq($._ASSIGN, $._initializer)));
const typeOrValue = $ => choice($._value, $.type_argument);

module.exports = grammar({
  name: 'wavec_hlsl',
  extras: _ => [],
  inline: $ => [$._test, $._local_declaration, $._segment],
  rules: {
    unit: $ => repeat($._declaration),

    _declaration: $ => choice(
      $._KNOWN, $.broken, $._SEMICOLON, $.technique,
      seq(repeat($._attribute_list), choice(
        $._local_declaration, $.function, $.block, $.namespace, $.template))),
    _local_declaration: $ => choice($.variables, $.prototype, $.using, $.static_assert),
    _members: $ => members($, repeat(choice($._declaration, seq($._ACCESS, $._COLON)))),

    variables: $ => seq(
      choice(
        seq($._type, list1($, $._declarator)),
        seq($._type, $._NAME, optional($._extents), $._doubled_attributes, declaratorEnd($)),
        seq(optional($._qualifiers), choice($._struct, $._enum))),
      $._SEMICOLON),
    _declarator: $ => choice(
      seq(choice($._NAME, $._path), optional($._extents), declaratorEnd($)),
      seq($._UNNAMED_FIELD, $._value)),
    // A semantic, a `register(…)` and a bit width all read as values.
    _annotations: $ => prec(PREC.ANNOTATION, seq(optional($._annotations), $._COLON, $._value)),

    function: $ => seq($._signature, $._block),
    prototype: $ => seq($._signature, $._SEMICOLON),
    _signature: $ => seq(
      choice(
        seq($._type, choice($._NAME, $._path, seq(optional($._scopes), $._operator))),
        seq(optional($._qualifiers), $._OPERATOR, $._type)),
      parameters($), optional($._CONST), optional($._extents), optional($._annotations)),
    _operator: $ => seq($._OPERATOR, choice(
      ...OPERATORS.map(name => $[`_${name}`]), $._NEGATION, $._STEP, $._ASSIGN,
      $._COMPOUND_ASSIGN, parens($), brackets($))),
    _parameter: $ => seq(
      repeat($._attribute_list), $._type, optional(seq($._NAME, optional($._extents))),
      optional($._annotations), optional(seq($._ASSIGN, $._initializer))),

    block: $ => seq(
      optional($._qualifiers), $._CBUFFER, $._NAME, optional($._annotations),
      optional($._EFFECT), $._members),
    namespace: $ => seq($._NAMESPACE, optional($._NAME), $._members),
    using: $ => seq(
      $._USING,
      choice(seq($._NAME, $._ASSIGN, $._type), seq(optional($._NAMESPACE), $._type_name)),
      $._SEMICOLON),
    static_assert: $ => seq(
      $._STATIC_ASSERT, parens($, $._value, optional(seq($._COMMA, $._value))), $._SEMICOLON),
    technique: $ => $._TECHNIQUE,

    // The second head is that of a member template, defined outside its template.
    template: $ => seq(
      $._template_head, optional($._template_head), repeat($._attribute_list),
      choice($.variables, $.prototype, $.function, $.using)),
    _template_head: $ => seq($._TEMPLATE, angles($, $._template_parameter)),
    _template_parameter: $ => seq(
      choice($._TYPE_PARAMETER, $._type), optional($._NAME),
      optional(seq($._ASSIGN, typeOrValue($)))),

    _type: $ => seq(
      optional($._qualifiers), choice($._type_name, $._struct, $._enum),
      optional($._qualifiers), optional($._type_extents)),
    // A type that can't be taken for a value.
    type_argument: $ => choice(
      seq($._qualifiers, $._type_name, optional($._qualifiers), optional($._type_extents)),
      seq($._type_name, $._qualifiers, optional($._type_extents)),
      seq($._type_name, $._type_extents),
      $._struct),
    _qualifiers: $ => seq(optional($._qualifiers), choice($._QUALIFIER, $._CONST)),

    _struct: $ => prec.right(seq($._STRUCT, repeat($._attribute_list), choice(
      $._type_name,
      seq(optional($._type_name), optional($._bases), $._members)))),
    _bases: $ => seq($._COLON, list1($, seq(optional($._ACCESS), $._type_name))),
    _enum: $ => prec.right(seq($._ENUM, optional($._STRUCT), choice(
      seq($._NAME, optional($._underlying)),
      seq(optional($._NAME), optional($._underlying), $._enumerators)))),
    _underlying: $ => seq($._COLON, optional($._qualifiers), $._type_name),
    _enumerators: $ => members($, optional(seq(
      list1($, seq($._NAME, optional(seq($._ASSIGN, $._value)))), optional($._COMMA)))),

    _attribute_list: $ => choice(brackets($, list1($, $._attribute)), $._doubled_attributes),
    _doubled_attributes: $ => brackets($, brackets($, list($, $._attribute))),
    _attribute: $ => seq(optional(seq($._NAME, $._SCOPE)), $._NAME, optional(callArguments($))),

    // Anything but a lone name.
    _path: $ => choice(
      seq(optional($._TYPENAME), $._scopes, $._segment),
      seq(optional($._TEMPLATE), $._NAME, $._template_arguments)),
    _scopes: $ => prec(1, seq(optional(seq(optional($._scopes), $._segment)), $._SCOPE)),
    _segment: $ => choice($._NAME, seq(optional($._TEMPLATE), $._NAME, $._template_arguments)),
    _template_arguments: $ => angles($, typeOrValue($)),

    _value: $ => choice(...values($), $._sizeof),
    binary: $ => binary($, OPERATORS),
    _postfix: $ => postfix($, seq($._PATH_DOT, $._path)),
    _construct: $ => seq($._UNSIGNED_CONSTRUCTOR, $._NAME, callArguments($)),
    _sizeof: $ => prec(PREC.PREFIX, seq($._SIZEOF, choice(parens($, $.type_argument), $._value))),

    _test: $ => parens($, condition($)),
    _switch: $ => seq($._SWITCH, $._test, $._statement),

    ...rules,
  },
});
