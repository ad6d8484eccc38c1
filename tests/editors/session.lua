-- usage: nvim -l session.lua SETTINGS, in a copy of the fixtures. A failed step ends it with an error.
vim.env.PATH = vim.env.MOCHIC_HOME .. ":" .. vim.env.PATH
vim.cmd("filetype on")
dofile(arg[1])

local function await(what, is_done)
  assert(vim.wait(180000, is_done, 10), what .. "\n" .. vim.inspect(vim.diagnostic.get()))
  io.write(what .. "\n")
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

local function holds(whole, part)
  return whole:find(part, 1, true) ~= nil
end

local function open(path)
  vim.cmd.edit({ "fixtures/" .. path, mods = { hide = true } })
  await("opens " .. path, function()
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    return client and client.initialized
  end)
end

local function go_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
end

local function append(line)
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { line })
  vim.o.virtualedit = "onemore"
  vim.api.nvim_win_set_cursor(0, { vim.fn.line("$"), #line })
end

local function drop_last_line()
  vim.api.nvim_buf_set_lines(0, -2, -1, true, {})
end

local function ask(method, params)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  params = params or vim.lsp.util.make_position_params(0, client.offset_encoding)
  local reply = assert(client:request_sync(method, params, 180000, vim.api.nvim_get_current_buf()))
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

local function reported(part, buffer)
  return function()
    return vim.iter(vim.diagnostic.get(buffer)):any(function(each) return holds(each.message, part) end)
  end
end

local function is_clean()
  return #vim.diagnostic.get() == 0
end

local function floats(part)
  return function()
    return vim.iter(vim.api.nvim_list_wins()):any(function(window)
      local is_float = vim.api.nvim_win_get_config(window).relative ~= ""
      return is_float and holds(text(vim.api.nvim_win_get_buf(window)), part) and pcall(vim.api.nvim_win_close, window, true)
    end)
  end
end

local function fix(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == title end })
  await(title, is_clean)
end

open("ledger/journal.mochi")
local journal = vim.api.nvim_get_current_buf()
go_to([[money\.\zsparse]])
vim.lsp.buf.hover()
await("hovers", floats("Reads `12`, `-12.5`"))

vim.lsp.inlay_hint.enable(true)
await("hints at types", function()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(each) return each.inlay_hint.label == ": int?" end)
end)
vim.lsp.inlay_hint.enable(false)
await("colours", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
  return token and token.type == "function"
end)

vim.lsp.buf.definition()
await("goes to a definition", function() return holds(vim.api.nvim_get_current_line(), "export fun parse") end)
local files = {}
vim.lsp.buf.references(nil, {
  on_list = function(list)
    for _, item in ipairs(list.items) do files[vim.fs.basename(item.filename)] = true end
  end,
})
await("finds references", function() return files["journal.mochi"] and files["money_test.mochi"] end)

vim.cmd([[%s/export fun parse/export fun read/]])
await("reports in a dependent file", reported("`money` does not export `parse`", journal))
vim.cmd([[%s/export fun read/export fun parse/]])
await("takes that back", is_clean)

go_to([[fun \zsparse]])
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local clash = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, client.offset_encoding), { newName = "format" })
assert(holds(client:request_sync("textDocument/rename", clash, 180000, 0).err.message, "already a `format`"))
vim.lsp.buf.rename("cents_of")
await("renames", function() return holds(text(journal), "money.cents_of(") end)
vim.cmd("silent wall")

open("apps/balance/main.mochi")
append('print("😀", journal.')
local labels = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion").items)
assert(vim.deep_equal(labels, { "transfers", "problems" }), vim.inspect(labels))
drop_last_line()
append("print(text.table(")
vim.lsp.buf.signature_help()
await("shows a signature", floats("fun table("))
drop_last_line()

append('print("😀😀", jornal)')
await("reports a slip", reported("did you mean `journal`?", 0))
fix("Change to `journal`")
assert(vim.api.nvim_get_current_line() == 'print("😀😀", journal)')
append("print(stats.median([1.0]))")
await("reports a missing import", reported("nothing named `stats`", 0))
vim.lsp.buf.code_action({ apply = true })
await("imports", function() return holds(text(), 'import "money"\nimport "stats"\nimport "text"') end)
drop_last_line()
await("warns", reported("the import `stats` is never used", 0))
go_to('import "stats"')
fix("Remove the import `stats`")
append("print( match Some(1) { None=>0 } )")
await("reports missing arms", reported("does not cover `Some(_)`", 0))
fix("Add the missing arms")
vim.lsp.buf.format({ timeout_ms = 180000 })
assert(holds(text(), 'print(match Some(1) {\n  None => 0\n  Some(_) => panic("not written yet")\n})'), text())

assert(ask("textDocument/documentSymbol", { textDocument = vim.lsp.util.make_text_document_params() })[1].name == "journal")
assert(ask("workspace/symbol", { query = "read_journal" })[1].containerName == "ledger")

open("shipping/rates/rates.mochi")
go_to([[Zones\.\zsof]])
vim.lsp.buf.hover()
await("knows the repository's Java", floats("static Integer of(String)"))
open("shipping/quote/main.mochi")
append("JSONObject().")
assert(vim.iter(ask("textDocument/completion").items):any(function(item) return item.label == "getString" end))
drop_last_line()

-- Each file is checked in the background, and a request is answered after what is in its way.
for path in vim.iter(vim.fn.glob("fixtures/**/*.mochi", false, true)) do
  open(path:sub(#"fixtures/" + 1))
  ask("textDocument/semanticTokens/full", { textDocument = vim.lsp.util.make_text_document_params() })
end
await("all done", is_clean)
