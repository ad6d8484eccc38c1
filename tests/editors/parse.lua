-- usage: nvim -l parse.lua GRAMMAR KINDS < TEXTS
-- For each text, it prints the span of each error and of each node of those kinds.
local grammar, kinds = arg[1], vim.json.decode(arg[2])
assert(vim.treesitter.language.add("mochi", { path = grammar .. "/mochi.so" }))
local highlights = vim.treesitter.query.parse("mochi", io.open(grammar .. "/queries/highlights.scm"):read("*a"))
local wanted = vim.treesitter.query.parse("mochi", "[(ERROR) (" .. table.concat(vim.tbl_keys(kinds), ") (") .. ")] @node")

local files, captures = {}, {}
for number, text in ipairs(vim.json.decode(io.read("*a"))) do
  local root = vim.treesitter.get_string_parser(text, "mochi"):parse()[1]:root()
  local found = root:has_error() and { { "an error", 0, #text } } or {}
  for _, node in wanted:iter_captures(root, text, 0, -1, { match_limit = 65535 }) do
    table.insert(found, { kinds[node:type()] or "an error", select(3, node:start()), (select(3, node:end_())) })
  end
  table.insert(files, found)
  if number <= 40 then
    for id in highlights:iter_captures(root, text) do
      captures[highlights.captures[id]] = true
    end
  end
end
io.write(vim.json.encode({ files = files, captures = vim.tbl_keys(captures) }))
