-- Attaches a language server to text files. It reports each line that starts with BAD.
local function serve(client)
  local function publish(uri, text)
    local diagnostics = {}
    for number, line in ipairs(vim.split(text, '\n')) do
      local at = { line = number - 1, character = 0 }
      local diagnostic =
        { range = { start = at, ['end'] = at }, severity = 1, message = ('cannot stand %s'):format(line) }
      diagnostics[#diagnostics + 1] = line:find('^BAD') and diagnostic
    end
    vim.defer_fn(function()
      client.notification('textDocument/publishDiagnostics', { uri = uri, diagnostics = diagnostics })
    end, 50)
  end
  return {
    request = function(_, _, reply)
      reply(nil, { capabilities = { textDocumentSync = 1 } })
      return true, 1
    end,
    notify = function(method, params)
      if method == 'textDocument/didOpen' or method == 'textDocument/didChange' then
        publish(params.textDocument.uri, params.textDocument.text or params.contentChanges[1].text)
      end
      return true
    end,
    is_closing = function() end,
    terminate = function() end,
  }
end

vim.lsp.config('picky', { cmd = serve, filetypes = { 'text' } })
vim.lsp.enable('picky')
vim.cmd('doautocmd FileType text')
