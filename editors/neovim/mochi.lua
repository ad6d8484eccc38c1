-- For Neovim 0.11 or later. Copy it to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { mochi = "mochi" } })
vim.lsp.config("mochi", {
  cmd = { "mochic", "lsp" },
  filetypes = { "mochi" },
  root_markers = { "pants.toml", ".git" },
})
vim.lsp.enable("mochi")
