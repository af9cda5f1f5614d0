local M = {}

---Each group, and what it links to unless the user says otherwise.
M.links = {
  { 'HermesUser', 'Function' },
  { 'HermesUserText', 'CursorLine' },
  { 'HermesMuted', 'Comment' },
  { 'HermesKey', 'Special' },
  { 'HermesTitle', 'Title' },
  { 'HermesMention', 'Identifier' },
  { 'HermesOk', 'DiagnosticOk' },
  { 'HermesBusy', 'DiagnosticInfo' },
  { 'HermesWarning', 'DiagnosticWarn' },
  { 'HermesError', 'DiagnosticError' },
  { 'HermesHeading', '@markup.heading' },
  { 'HermesBold', '@markup.strong' },
  { 'HermesItalic', '@markup.italic' },
  { 'HermesLink', '@markup.link' },
  { 'HermesCode', 'String' },
  { 'HermesCodeBlock', 'CursorLine' },
  { 'HermesAdded', 'DiffAdd' },
  { 'HermesAddedWord', 'DiffText' },
  { 'HermesAddedSign', 'Added' },
  { 'HermesRemoved', 'DiffDelete' },
  { 'HermesRemovedWord', 'DiffText' },
  { 'HermesRemovedSign', 'Removed' },
}

local function define()
  for _, link in ipairs(M.links) do
    vim.api.nvim_set_hl(0, link[1], { link = link[2], default = true })
  end
end

function M.define()
  define()
  local group = vim.api.nvim_create_augroup('hermes-acp.highlights', {})
  vim.api.nvim_create_autocmd('ColorScheme', { group = group, callback = define })
end

return M
