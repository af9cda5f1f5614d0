-- Runs and completes :Hermes.
local commands = require('hermes-acp.commands')
local notify = require('hermes-acp.ui.notify')
local task = require('hermes-acp.task')

local M = {}

---@param name string
---@return hermes.Command?
local function find(name)
  return vim.iter(commands):find(function(command)
    return command.name == name
  end)
end

---@param reference string
---@return function
local function resolve(reference)
  local module, name = reference:match('(.*):(.*)')
  return require('hermes-acp.' .. module)[name]
end

---@param name string
---@param call? hermes.Call
function M.command(name, call)
  local command = find(name)
  if vim.fn.has('nvim-0.11') == 0 then
    return notify.warn('Neovim 0.11 or later is needed.')
  elseif not command then
    return notify.warn(('There is no :Hermes %s. See :help hermes-acp-commands.'):format(name))
  end
  task.run(function()
    resolve(command.run)(call or { text = '' })
  end)
end

---@param call vim.api.keyset.create_user_command.command_args
function M.run(call)
  local name, text = call.args:match('^(%S*)%s*(.-)%s*$')
  local range = call.range > 0 and { call.line1, call.line2 } or nil
  if name == '' then
    name = range and 'add' or 'toggle'
  end
  M.command(name, { text = text, bang = call.bang, range = range })
end

---@param lead string
---@param line string up to the cursor
---@return string[]
function M.complete(lead, line)
  local words = vim.split(line:sub(1, #line - #lead), '%s+', { trimempty = true })
  repeat
    local word = table.remove(words, 1)
  until not word or word:find('H%a*!?$')
  local command = words[1] and find(words[1])
  local candidates = {}
  if command and command.complete then
    candidates = resolve(command.complete)(words, lead)
  elseif not words[1] then
    candidates = vim.tbl_map(function(each)
      return each.name
    end, commands)
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates)
end

return M
