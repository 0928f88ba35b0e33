// GLSL for Vulkan, with its extensions.

const {
  BINARY, binary, brackets, callArguments, expression, list, list1, members, parameters,
  parens, postfix, rules, values,
} = require('../common');

module.exports = grammar({
  name: 'wavec_glsl',
  extras: _ => [],
  inline: $ => [$._test, $._local_declaration],
  rules: {
    unit: $ => repeat(choice(
      $.broken,
      $._SEMICOLON,
      seq(repeat($._attribute_list), choice(
        $._local_declaration, $.function, alias($._lone_type, $.variables))))),

    _local_declaration: $ => choice($.variables, $.prototype, $.block, $.qualifiers, $.precision),

    variables: $ => seq(
      choice(seq($._type, list1($, $._declarator)), seq(optional($._qualifiers), $._struct)),
      $._SEMICOLON),
    _lone_type: $ => seq($._type_name, $._SEMICOLON),
    _declarator: $ => seq($._NAME, optional($._extents), optional(seq($._ASSIGN, $._initializer))),

    function: $ => seq($._signature, $._block),
    prototype: $ => seq($._signature, $._SEMICOLON),
    _signature: $ => seq($._type, $._NAME, parameters($), repeat($._attribute_list)),
    _parameter: $ => seq($._type, optional($._NAME), optional($._extents)),

    block: $ => seq(
      $._qualifiers, $._NAME, $._fields,
      optional(seq($._NAME, optional($._extents), optional(seq($._ASSIGN, $._initializer_list)))),
      $._SEMICOLON),
    qualifiers: $ => seq($._qualifiers, list($, $._NAME), $._SEMICOLON),
    precision: $ => seq($._PRECISION, $._QUALIFIER, $._type_name, $._SEMICOLON),

    _type: $ => seq(
      optional($._qualifiers),
      choice($._type_name, $._struct, seq($._SPIRV_TYPE, $._named_arguments)),
      optional($._type_extents)),
    _struct: $ => seq($._STRUCT, optional($._NAME), $._fields),
    _fields: $ => members($, repeat1(choice($._KNOWN, $.broken, alias($._field, $.variables)))),
    _field: $ => seq($._type, list1($, seq($._NAME, optional($._extents))), $._SEMICOLON),

    _qualifiers: $ => seq(
      optional($._qualifiers), choice($._QUALIFIER, seq($._LAYOUT, $._named_arguments))),
    _named_arguments: $ => parens($, list1($, $._named_argument)),
    _named_argument: $ => choice(
      $._value, seq($._NAME, $._BIND, choice($._value, brackets($, list($, $._value))))),

    _attribute_list: $ => brackets($, brackets($, list1($,
      seq($._NAME, optional(callArguments($)))))),

    _value: $ => choice(...values($)),
    binary: $ => binary($, BINARY),
    _postfix: $ => postfix($, parens($, $._VOID)),
    _path: $ => seq($._NAME, $._OPEN_TEMPLATE, list1($, $._value), $._CLOSE_TEMPLATE),
    _construct: $ => seq($._type_name, $._type_extents, callArguments($)),

    _test: $ => parens($, expression($)),
    _switch: $ => seq($._SWITCH, $._test, $._block),

    ...rules,
  },
});
