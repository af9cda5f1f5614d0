-- Connects the input to built-in completion, or to the completion plugin in use.
local config = require('hermes-acp.config')
local items = require('hermes-acp.completion.items')

local M = {}

local registered = {}

---@return 'blink.cmp'|'nvim-cmp'|'built-in'
function M.engine()
  return package.loaded['blink.cmp'] and 'blink.cmp' or package.loaded.cmp and 'nvim-cmp' or 'built-in'
end

local function register()
  local engine = M.engine()
  if engine ~= 'built-in' and not registered[engine] then
    registered[engine] = true
    require(engine == 'blink.cmp' and 'hermes-acp.completion.blink' or 'hermes-acp.completion.cmp').register()
  end
end

---@param found hermes.Item[]
---@return table[]
local function matches(found)
  return vim.tbl_map(function(item)
    return { word = item.word, menu = item.detail, equal = 1 }
  end, found)
end

---For 'omnifunc' and 'completefunc'.
---@param find_start 0|1
---@param word string
---@return integer|table[]
function M.omnifunc(find_start, word)
  if find_start == 1 then
    return items.at_cursor() or -3
  end
  local found
  items.find(word, function(result)
    found = result
  end)
  vim.wait(2000, function()
    return found ~= nil
  end, 5)
  return matches(found or {})
end

local function open_menu()
  local start, word = items.at_cursor()
  if not start or M.engine() ~= 'built-in' or not config.get('autocomplete') then
    return
  end
  local buf, tick = vim.api.nvim_get_current_buf(), vim.b.changedtick
  items.find(word, function(found)
    if vim.api.nvim_get_current_buf() == buf and vim.b.changedtick == tick and vim.fn.mode() == 'i' then
      vim.fn.complete(start + 1, matches(found))
    end
  end)
end

---@param buf integer
function M.attach(buf)
  local func = "v:lua.require'hermes-acp.completion'.omnifunc"
  vim.bo[buf].omnifunc, vim.bo[buf].completefunc, vim.bo[buf].completeopt = func, func, 'menuone,noselect'
  -- Scheduled, since completion plugins are often loaded by this same event.
  vim.api.nvim_create_autocmd('InsertEnter', { buffer = buf, callback = vim.schedule_wrap(register) })
  vim.api.nvim_create_autocmd(
    'InsertCharPre',
    { buffer = buf, callback = require('hermes-acp.task').coalesce(20, open_menu) }
  )
end

return M
