-- The /commands and @mentions that complete the text before the cursor.
local mentions = require('hermes-acp.chat.mentions')
local task = require('hermes-acp.task')

local M = {}

local KINDS = { command = 14, source = 6, file = 17, folder = 19 } -- LSP's CompletionItemKind

---@class hermes.Item
---@field word string
---@field kind integer
---@field detail? string

---@return integer? start the byte offset of the / or @ that is being completed
---@return string word from there to the cursor
function M.at_cursor()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local before = vim.api.nvim_get_current_line():sub(1, column)
  local start = row == 1 and before:match('^()/[^%s/]*$') or (' ' .. before:gsub('\\ ', '__')):match('()[%s(]@%S*$')
  return start and start - 1, start and before:sub(start) or ''
end

---@async
---@param session hermes.Session
---@param word string
---@return hermes.Item[]
local function search(session, word)
  local items, query = {}, word:sub(2):gsub('\\ ', ' ')
  local function add(name, kind, detail)
    if query == '' or vim.fn.matchfuzzy({ name }, query)[1] then
      table.insert(items, { word = word:sub(1, 1) .. name, kind = kind, detail = detail })
    end
  end
  if vim.startswith(word, '/') then
    for _, command in ipairs(session.commands) do
      add(command.name, KINDS.command, require('hermes-acp.ui.format').line(command.description or ''))
    end
    return items
  end
  for _, file in ipairs(session:call('_hermes/files/search', { query = query, limit = 30 }).files or {}) do
    local name = require('hermes-acp.ui.format').path(file.path, session.cwd) .. (file.isDir and '/' or '')
    table.insert(items, { word = mentions.write(name), kind = file.isDir and KINDS.folder or KINDS.file })
  end
  for name, source in vim.spairs(require('hermes-acp.chat.context').sources) do
    add('nvim:' .. name, KINDS.source, source.help)
  end
  return items
end

---@param word string
---@param done fun(items: hermes.Item[])
function M.find(word, done)
  local session = require('hermes-acp.sessions').active
  if word == '' or not (session and session:is_open()) then
    return done({})
  end
  task.run(function()
    local ok, items = pcall(search, session, word)
    done(ok and items or {})
  end)
end

---For engines that take LSP's completion items. Columns count bytes.
---@param done fun(items: table[])
function M.for_lsp(done)
  local start, word = M.at_cursor()
  local line = vim.fn.line('.') - 1
  M.find(word, function(items)
    local list = {}
    for index, item in ipairs(items) do
      local range = { start = { line = line, character = start }, ['end'] = { line = line, character = start + #word } }
      list[index] = { label = item.word, kind = item.kind, sortText = ('%04d'):format(index) }
      list[index].labelDetails, list[index].textEdit =
        { description = item.detail }, { newText = item.word, range = range }
    end
    done(list)
  end)
end

return M
