// Mochi has no terminator for a statement, and few reserved words. Whether a word such as `type`
// or `from` is a keyword depends on what follows it, which src/scanner.c looks at.

// In the order of the table in src/scanner.c.
const CONTEXTUAL = `package import export type record stream agent supervisor test extern expect update
  emit on fact rule scope try elif from set omap spawn async await load save fetch generate query
  distinct union except intersect to with into`.split(/\s+/);

const BINARY = [["??"], ["||"], ["&&"], ["==", "!=", "in"], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];
const STATEMENT = -1;
const SET_OPERATOR = 1;
const PREFIX = SET_OPERATOR + BINARY.length + 1;
const POSTFIX = PREFIX + 1;

const word = ($, text) => alias($[`_${text}_word`], text);
const oneOf = (rules) => (rules.length > 1 ? choice(...rules) : rules[0]);
const separated = (rule, separator = ",") => seq(rule, repeat(seq(separator, rule)));
const list = (open, rule, close) => seq(open, optional(seq(separated(rule), optional(","))), close);
const members = (open, rule, close) => seq(open, repeat(seq(rule, optional(","))), close);
const named = (name, rule, kind) => field(name, alias(rule, kind));
const annotation = ($, name) => optional(seq(":", field(name, $._type)));
const exported = ($) => optional(word($, "export"));
const typeName = ($) => named("name", $.identifier, $.type_identifier);
const fieldName = ($) => named("name", $.identifier, $.field_identifier);

const functionAfter = ($, keyword) =>
  prec.right(
    seq(
      keyword,
      field("name", $.identifier),
      optional($.type_parameters),
      field("parameters", $.parameters),
      annotation($, "result"),
      choice(field("body", $.block), seq("=>", field("body", $._expression))),
    ),
  );

module.exports = grammar({
  name: "mochi",
  word: ($) => $.identifier,
  extras: ($) => [/[\s;\uFEFF]/, $.comment],
  externals: ($) => [
    ...CONTEXTUAL.map((text) => $[`_${text}_word`]),
    $._send_arrow,
    $._receive_arrow,
    $._arm_minus,
    $._in_error,
  ],
  supertypes: ($) => [$._statement, $._expression, $._type, $._pattern],
  conflicts: ($) => [
    [$._expression, $.record_literal],
    [$.block, $.map_literal],
    [$.named_type],
  ],

  rules: {
    source_file: ($) => repeat(choice($.package_clause, $.import, $.maven, $._statement)),

    package_clause: ($) => seq(word($, "package"), field("name", $.identifier)),
    import: ($) =>
      prec.right(
        seq(
          word($, "import"),
          optional(field("language", $.identifier)),
          field("path", $.string),
          optional(seq("as", field("alias", $.identifier))),
          optional("auto"),
          optional(seq("!", separated($.identifier))),
        ),
      ),
    maven: ($) => seq("@", "maven", list("(", choice($.string, $.field_value), ")")),

    _statement: ($) =>
      choice(
        $.variable_declaration,
        $.function_declaration,
        $.record_declaration,
        $.union_declaration,
        $.alias_declaration,
        $.stream_declaration,
        $.agent_declaration,
        $.supervisor_declaration,
        $.extern_declaration,
        $.test,
        $.assignment,
        $.send_statement,
        $.fetch_statement,
        $.expression_statement,
        $.while_statement,
        $.for_statement,
        $.return_statement,
        $.break_statement,
        $.continue_statement,
        $.try_statement,
        $.expect_statement,
        $.update_statement,
        $.scope_statement,
        $.emit_statement,
        $.handler,
        $.fact,
        $.rule,
      ),
    block: ($) => seq("{", repeat($._statement), "}"),

    variable_declaration: ($) =>
      prec.right(
        STATEMENT,
        seq(
          exported($),
          choice("let", "var"),
          field("name", $.identifier),
          annotation($, "type"),
          optional(seq("=", field("value", $._expression))),
        ),
      ),
    function_declaration: ($) => seq(exported($), functionAfter($, "fun")),
    intent: ($) => functionAfter($, "intent"),
    type_parameters: ($) => seq("<", separated(alias($.identifier, $.type_identifier)), ">"),
    parameters: ($) => list("(", $.parameter, ")"),
    parameter: ($) => seq(field("name", $.identifier), annotation($, "type")),

    _type_head: ($) =>
      seq(exported($), choice(word($, "type"), word($, "record")), typeName($), optional($.type_parameters)),
    record_declaration: ($) =>
      seq($._type_head, optional("="), members("{", choice($.field_declaration, $.function_declaration), "}")),
    union_declaration: ($) =>
      prec.right(
        seq(
          $._type_head,
          "=",
          choice(
            seq("|", separated($.variant, "|")),
            seq($.variant, "|", separated($.variant, "|")),
            alias($._variant_with_fields, $.variant),
          ),
        ),
      ),
    alias_declaration: ($) => seq($._type_head, "=", field("type", $._plain_type)),
    variant: ($) => prec.right(choice(field("name", $.identifier), $._variant_with_fields)),
    _variant_with_fields: ($) =>
      prec(
        1,
        seq(
          field("name", $.identifier),
          choice(members("(", $.field_declaration, ")"), members("{", $.field_declaration, "}")),
        ),
      ),
    field_declaration: ($) => seq(fieldName($), ":", field("type", $._type)),
    stream_declaration: ($) =>
      seq(exported($), word($, "stream"), typeName($), members("{", $.field_declaration, "}")),
    agent_declaration: ($) =>
      seq(
        exported($),
        word($, "agent"),
        typeName($),
        members("{", choice($.variable_declaration, $.intent, $.handler), "}"),
      ),
    supervisor_declaration: ($) =>
      seq(
        word($, "supervisor"),
        field("name", $.identifier),
        members("{", choice($.field_value, $.variable_declaration), "}"),
      ),
    extern_declaration: ($) =>
      prec.right(
        seq(
          exported($),
          word($, "extern"),
          choice(
            seq(
              optional(field("language", $.identifier)),
              "fun",
              $.path,
              $.parameter_types,
              annotation($, "result"),
              optional(seq("as", field("name", $.identifier))),
            ),
            seq(choice("let", "var", word($, "type"), "object"), $.path, annotation($, "type")),
          ),
        ),
      ),
    path: ($) => separated($.identifier, "."),
    test: ($) => seq(word($, "test"), field("title", $.string), field("body", $.block)),

    assignment: ($) => prec.right(STATEMENT, seq(field("target", $._expression), "=", field("value", $._expression))),
    send_statement: ($) => prec.right(STATEMENT, seq($._expression, alias($._send_arrow, "<-"), $._expression)),
    fetch_statement: ($) =>
      prec.right(STATEMENT, seq($._expression, word($, "into"), field("variable", $._expression))),
    expression_statement: ($) => prec(STATEMENT, $._expression),
    while_statement: ($) => seq("while", field("condition", $._expression), field("body", $.block)),
    for_statement: ($) =>
      seq(
        "for",
        choice(separated(field("variable", $.identifier)), seq("(", separated(field("variable", $.identifier)), ")")),
        "in",
        field("source", choice($._expression, $.range)),
        field("body", $.block),
      ),
    range: ($) => seq($._expression, "..", $._expression),
    return_statement: ($) => prec.right(STATEMENT, seq("return", optional($._expression))),
    break_statement: (_) => "break",
    continue_statement: (_) => "continue",
    try_statement: ($) =>
      prec(POSTFIX, seq(word($, "try"), $.block, "catch", optional(field("variable", $.identifier)), $.block)),
    expect_statement: ($) => prec(STATEMENT, seq(word($, "expect"), $._expression)),
    update_statement: ($) =>
      prec.right(
        STATEMENT,
        seq(word($, "update"), $._expression, "set", $.field_values, optional(seq("where", $._expression))),
      ),
    scope_statement: ($) => seq(word($, "scope"), field("body", $.block)),
    emit_statement: ($) => seq(word($, "emit"), $.type_name, $.field_values),
    handler: ($) =>
      seq(
        word($, "on"),
        choice("close", seq($.type_name, "as", field("variable", $.identifier))),
        field("body", $.block),
      ),

    fact: ($) => seq(word($, "fact"), $.atom),
    rule: ($) => seq(word($, "rule"), $.atom, ":-", separated(choice(seq(optional("not"), $.atom), $.comparison))),
    atom: ($) => seq(field("name", $.identifier), list("(", $._term, ")")),
    comparison: ($) => seq($._term, choice("==", "!="), $._term),
    _term: ($) => choice($.identifier, $._literal, $.negative_number),

    _type: ($) => choice($.named_type, $.optional_type, $.function_type, $.list_type, $.record_type, $.grouped_type),
    // `type P = { }` declares a record.
    _plain_type: ($) =>
      choice($.named_type, alias($._optional_plain_type, $.optional_type), $.function_type, $.list_type, $.grouped_type),
    _optional_plain_type: ($) => seq(choice($.named_type, $.list_type, $.grouped_type), "?"),
    type_name: ($) => prec.right(separated(alias($.identifier, $.type_identifier), ".")),
    named_type: ($) => choice($.type_name, prec.dynamic(1, seq($.type_name, "<", separated($._type), ">"))),
    optional_type: ($) => prec(POSTFIX + 1, seq($._type, "?")),
    function_type: ($) => prec.right(seq("fun", $.parameter_types, annotation($, "result"))),
    parameter_types: ($) => list("(", choice($._type, alias($.field_declaration, $.parameter)), ")"),
    list_type: ($) => seq("[", $._type, "]"),
    record_type: ($) => members("{", $.field_declaration, "}"),
    grouped_type: ($) => seq("(", $._type, ")"),

    _expression: ($) =>
      choice(
        $.identifier,
        $._literal,
        $.list_literal,
        $.set_literal,
        $.map_literal,
        $.record_literal,
        $.parenthesized_expression,
        $.unary_expression,
        $.binary_expression,
        $.call_expression,
        $.index_expression,
        $.field_expression,
        $.cast_expression,
        $.if_expression,
        $.match_expression,
        $.lambda,
        $.task_expression,
        $.query,
        $.logic_query,
        $.data_expression,
        $.generate_expression,
      ),
    _literal: ($) => choice($.integer, $.float, $.string, $.boolean, $.none),
    list_literal: ($) => list("[", $._expression, "]"),
    set_literal: ($) => seq(word($, "set"), list("{", $._expression, "}")),
    map_literal: ($) => seq(optional(word($, "omap")), list("{", $.map_entry, "}")),
    map_entry: ($) => seq(field("key", $._expression), ":", field("value", $._expression)),
    record_literal: ($) => prec.dynamic(1, seq(field("type", choice($.identifier, $.field_expression)), $.field_values)),
    field_values: ($) => members("{", $.field_value, "}"),
    field_value: ($) => seq(fieldName($), ":", field("value", $._expression)),
    parenthesized_expression: ($) => seq("(", $._expression, ")"),
    unary_expression: ($) =>
      prec(
        PREFIX,
        seq(choice("-", "!", alias($._receive_arrow, "<-"), word($, "try"), word($, "spawn")), $._expression),
      ),
    binary_expression: ($) => {
      const onSets = [seq(word($, "union"), optional("all")), word($, "except"), word($, "intersect")];
      // As clauses of `load`, `save` and `fetch` alone, these would make the parser far larger.
      const onData = [word($, "to"), word($, "with")];
      const levels = [[...onSets, ...onData], ...BINARY].map((operators, level) =>
        prec.left(
          SET_OPERATOR + level,
          seq(field("left", $._expression), field("operator", oneOf(operators)), field("right", $._expression)),
        ),
      );
      return choice(...levels);
    },
    call_expression: ($) => prec(POSTFIX, seq(field("function", $._expression), $.arguments)),
    arguments: ($) => list("(", $._expression, ")"),
    index_expression: ($) =>
      prec(
        POSTFIX,
        seq(
          $._expression,
          choice("[", "?["),
          choice($._expression, seq(optional($._expression), ":", optional($._expression))),
          "]",
        ),
      ),
    field_expression: ($) => prec(POSTFIX, seq(field("target", $._expression), choice(".", "?."), fieldName($))),
    cast_expression: ($) => prec.left(POSTFIX, seq($._expression, "as", field("type", $._type))),
    if_expression: ($) => prec.right(seq("if", $._branches)),
    _branches: ($) =>
      prec.right(
        seq(
          field("condition", $._expression),
          choice($.block, seq("then", $._expression)),
          optional(choice(seq("else", $._body), alias($._elif, $.if_expression))),
        ),
      ),
    _elif: ($) => seq(word($, "elif"), $._branches),
    _body: ($) => prec.right(choice(prec.dynamic(1, $.block), $._expression)),
    match_expression: ($) => seq("match", field("subject", $._expression), members("{", $.match_arm, "}")),
    match_arm: ($) =>
      seq(field("pattern", $._pattern), optional(seq("when", field("guard", $._expression))), "=>", $._body),
    lambda: ($) =>
      seq("fun", field("parameters", $.parameters), annotation($, "result"), choice($.block, seq("=>", $._body))),
    task_expression: ($) => prec.right(seq(choice(word($, "async"), word($, "await")), $._expression)),

    _pattern: ($) => choice($.identifier, $._literal, $.negative_number, $.variant_pattern, $.record_pattern),
    negative_number: ($) => seq(choice("-", alias($._arm_minus, "-")), choice($.integer, $.float)),
    _constructor: ($) => seq(optional(seq($.identifier, ".")), field("name", $.identifier)),
    variant_pattern: ($) =>
      choice(seq($._constructor, list("(", $._pattern, ")")), seq($.identifier, ".", field("name", $.identifier))),
    record_pattern: ($) => seq($._constructor, list("{", $.field_pattern, "}")),
    field_pattern: ($) => seq(fieldName($), optional(seq(":", $._pattern))),

    query: ($) => prec.right(seq($._clauses, "select", optional(word($, "distinct")), $._expression)),
    _clauses: ($) => choice($.from_clause, seq($._clauses, choice($.from_clause, $.join_clause, $.clause))),
    from_clause: ($) => seq(word($, "from"), field("variable", $.identifier), "in", $._expression),
    join_clause: ($) =>
      seq(
        optional(choice("inner", "left", "right", "outer")),
        "join",
        optional(word($, "from")),
        field("variable", $.identifier),
        "in",
        $._expression,
      ),
    // Their order is left to the compiler.
    clause: ($) =>
      choice(
        seq(choice("on", "where", "having", "skip", "take", ",", ".."), $._expression),
        seq(choice("group", "sort", "order"), "by", $._expression),
        seq(word($, "into"), field("variable", $.identifier)),
      ),
    logic_query: ($) => seq(word($, "query"), $.atom),

    data_expression: ($) =>
      prec.right(
        choice(
          seq(choice(word($, "load"), word($, "save"), word($, "fetch")), $._expression),
          seq(word($, "load"), "as", $._type),
        ),
      ),
    generate_expression: ($) => seq(word($, "generate"), field("provider", $.identifier), $.field_values),

    identifier: (_) => /[A-Za-z_\u0080-\uFEFE\uFF00-\u{10FFFF}][0-9A-Za-z_\u0080-\u{10FFFF}]*/u,
    integer: (_) => /0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+|[0-9]+/,
    float: (_) => /[0-9]+(\.[0-9]+([eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)/,
    string: ($) => seq('"', repeat(choice(token.immediate(prec(1, /[^"\\]+/)), $.escape)), token.immediate('"')),
    escape: (_) => token.immediate(/\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-7]{3}|.)/),
    boolean: (_) => choice("true", "false"),
    none: (_) => choice("none", "nil", "null"),
    comment: (_) => token(choice(/(\/\/|#)[^\r\n]*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),
  },
});
