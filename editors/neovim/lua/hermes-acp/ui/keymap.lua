-- Buffer-local keys, from the declarations in config.
local config = require('hermes-acp.config')
local rows = require('hermes-acp.ui.rows')

local M = {}

---Maps a key in one buffer.
---@param buf integer
---@param mode string
---@param lhs string
---@param rhs string|function
---@param help string
---@return fun() undo puts back what the buffer had on that key
function M.set(buf, mode, lhs, rhs, help)
  local before = vim.api.nvim_buf_call(buf, function()
    return vim.fn.maparg(lhs, mode, false, true)
  end)
  vim.keymap.set(mode, lhs, rhs, { buffer = buf, nowait = true, silent = true, desc = 'Hermes: ' .. help })
  return function()
    pcall(vim.keymap.del, mode, lhs, { buffer = buf })
    if before.buffer == 1 and vim.api.nvim_buf_is_valid(buf) then
      vim.api.nvim_buf_call(buf, function()
        vim.fn.mapset(before)
      end)
    end
  end
end

---Maps a group of keys. One without an action runs the :Hermes command of its name.
---@param buf integer
---@param group string
---@param actions? table<string, function>
---@return fun() undo
function M.bind(buf, group, actions)
  local undos = {}
  for _, key in ipairs(config.keys[group]) do
    local lhs = config.key(group, key[1])
    local rhs = (actions or {})[key[1]] or ('<Plug>(hermes-%s)'):format((key[1]:gsub('_', '-')))
    for _, mode in ipairs(lhs and (key.modes or { 'n' }) or {}) do
      table.insert(undos, M.set(buf, mode, lhs --[[@as string]], rhs, key[3]))
    end
  end
  return function()
    for _, undo in ipairs(undos) do
      undo()
    end
  end
end

---@param group string
---@param name string
---@return string? label the key as it is typed, unless the user turned it off
function M.label(group, name)
  local lhs = config.key(group, name)
  return lhs
      and vim.fn.keytrans(vim.keycode(lhs)):gsub('<C%-%u>', function(key)
        return '<C-' .. key:sub(4):lower()
      end)
    or nil
end

---@param hints [string, string, string][] group, name and what it does
---@return hermes.Chunk[]
function M.hints(hints)
  local chunks = {}
  for _, hint in ipairs(hints) do
    local label = M.label(hint[1], hint[2])
    if label then
      vim.list_extend(
        chunks,
        { { (chunks[1] and '  ' or '') .. label, 'HermesKey' }, { ' ' .. hint[3], 'HermesMuted' } }
      )
    end
  end
  return chunks
end

---@param hints [string, string, string][]
---@return string
function M.statusline(hints)
  local text = ' '
  for _, chunk in ipairs(M.hints(hints)) do
    text = text .. require('hermes-acp.ui.format').literal(chunk[1])
  end
  return text .. '%<'
end

---@param groups string[]
function M.help(groups)
  local list = {}
  for _, group in ipairs(groups) do
    table.insert(list, rows.new({ { group:gsub('^.', string.upper) .. '', 'HermesTitle' } }))
    for _, key in ipairs(config.keys[group]) do
      local label = M.label(group, key[1])
      list[#list + 1] = label and rows.new({ { ('  %-8s '):format(label), 'HermesKey' }, { key[3] } })
    end
  end
  require('hermes-acp.ui.scratch').float('Keys', list)
end

return M
