; Of two patterns for one node, the later wins.
(identifier) @variable
(field_identifier) @property
(type_identifier) @type

((type_identifier) @type.builtin
  (#any-of? @type.builtin
    "int" "int64" "float" "bool" "string" "bigint" "bigrat" "time" "duration" "any" "unit" "void"
    "list" "set" "map" "omap" "chan" "stream" "sub" "future"))

(package_clause name: (identifier) @module)
(import alias: (identifier) @module)
(parameter name: (identifier) @variable.parameter)
(function_declaration name: (identifier) @function)
(intent name: (identifier) @function.method)
(atom name: (identifier) @function)
(call_expression function: (identifier) @function)
(call_expression function: (field_expression name: (field_identifier) @function.method))
(variant name: (identifier) @constructor)
(variant_pattern name: (identifier) @constructor)
(record_pattern name: (identifier) @constructor)
(record_literal type: (identifier) @type)
(record_literal type: (field_expression name: (field_identifier) @type))

(comment) @comment
(string) @string
(escape) @string.escape
[(integer) (float)] @number
[(boolean) (none)] @constant.builtin
["@" "maven"] @attribute

[
  "package" "import" "export" "as" "let" "var" "fun" "type" "record" "stream" "agent" "intent"
  "supervisor" "extern" "test" "expect" "if" "elif" "then" "else" "match" "when" "for" "in" "while"
  "return" "try" "catch" "from" "join" "inner" "left" "right" "outer" "on" "where" "group" "by"
  "into" "having" "sort" "order" "skip" "take" "select" "distinct" "union" "all" "except"
  "intersect" "update" "set" "omap" "spawn" "async" "await" "scope" "emit" "close" "load" "save" "to"
  "with" "fetch" "generate" "fact" "rule" "not" "query"
  (break_statement) (continue_statement)
] @keyword

[
  "+" "-" "*" "/" "%" "==" "!=" "<" "<=" ">" ">=" "&&" "||" "??" "!" "=" "=>" ".." "<-" ":-" "|" "?"
] @operator
["(" ")" "[" "?[" "]" "{" "}"] @punctuation.bracket
["," "." "?." ":"] @punctuation.delimiter
