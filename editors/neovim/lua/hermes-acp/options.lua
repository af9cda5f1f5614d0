-- The session's config options: model, mode and whatever else the server offers.
local ask = require('hermes-acp.ui.ask')
local sessions = require('hermes-acp.sessions')
local task = require('hermes-acp.task')

local M = {}

---@param option table
---@return table[]
local function choices(option)
  local flat = {}
  for _, entry in ipairs(option.options or {}) do
    vim.list_extend(flat, entry.options or { entry })
  end
  return flat
end

---@param option table
---@return string
function M.current_name(option)
  local current = vim.iter(choices(option)):find(function(choice)
    return choice.value == option.currentValue
  end)
  return current and current.name or tostring(option.currentValue)
end

---@async
---@param session hermes.Session
---@param id string
---@param value string empty to pick one
function M.change(session, id, value)
  session:open()
  local option = session:option(id)
  if not option then
    return task.fail(('This session has no option "%s". :Hermes set lists them.'):format(id))
  end
  if value == '' then
    value = ask.select(option.name, choices(option), function(choice)
      local mark = choice.value == option.currentValue and '● ' or '  '
      return mark .. choice.name .. (choice.description and ' · ' .. choice.description or '')
    end).value
  end
  session:set_options(session:call('session/set_config_option', { configId = id, value = value }).configOptions)
end

---@async
---@param call hermes.Call
function M.set(call)
  local session = sessions.current()
  local id, value = call.text:match('^(%S*)%s*(.*)')
  if id == '' then
    session:open()
    id = ask.select('Option', session.options, function(option)
      return option.name .. ': ' .. M.current_name(option)
    end).id
  end
  M.change(session, id, value)
end

---@async
---@param call hermes.Call
function M.model(call)
  M.change(sessions.current(), 'model', call.text)
end

---@async
---@param call hermes.Call
function M.mode(call)
  M.change(sessions.current(), 'mode', call.text)
end

---@param words string[]
---@return string[]
function M.complete(words)
  local id, names = words[#words], {}
  for _, option in ipairs(sessions.active and sessions.active.options or {}) do
    if id == 'set' then
      table.insert(names, option.id)
    end
    for _, choice in ipairs(option.id == id and choices(option) or {}) do
      table.insert(names, choice.value)
    end
  end
  return names
end

return M
