-- :Hermes setup.
local ask = require('hermes-acp.ui.ask')
local notify = require('hermes-acp.ui.notify')
local server = require('hermes-acp.server')
local task = require('hermes-acp.task')

local M = {}

local ADVICE = '\nRun `:Hermes setup` to choose a provider and enter its key.'

---Says so in the chat if no model can be reached yet.
---@async
---@param session hermes.Session
---@return boolean ready
function M.check(session)
  local _, status = server.try('_hermes/setup/status', {})
  if not status or status.ready then
    return true
  end
  local problem = status.problem or 'No provider is set up.'
  session.transcript:notice('warning', problem .. ADVICE)
  return false
end

---@param provider table
---@return string
local function read_key(provider)
  -- Not vim.ui.input, which would show the key and keep it in the history.
  local hint = provider.needsKey and 'empty keeps the stored one' or 'empty if none'
  local ok, key =
    pcall(vim.fn.inputsecret, { prompt = ('%s key (%s): '):format(provider.name, hint), cancelreturn = false })
  if not (ok and key) then
    task.fail(task.QUIET)
  end
  return vim.trim(key)
end

---@async
function M.choose()
  server.connect()
  local provider = ask.select('Provider', server.call('_hermes/setup/status', {}).providers, function(each)
    return each.name
  end)
  local choice = { provider = provider.id }
  if provider.needsBaseUrl then
    choice.baseUrl = ask.input('Base URL', provider.defaultBaseUrl)
  end
  if provider.needsKey or provider.needsBaseUrl then
    choice.key = read_key(provider)
  end
  choice.model = ask.input('Model', provider.defaultModel)
  notify.info('Making a test call…')
  local problem, saved = server.try('_hermes/setup/save', choice)
  if problem then
    task.fail(problem.message .. '\nRun :Hermes setup to try again.')
  end
  local active = require('hermes-acp.sessions').active
  if active then
    active.transcript:remove(function(block)
      return block.kind == 'notice' and vim.endswith(block.text, ADVICE)
    end)
    active.transcript:notice('info', ('Ready, with `%s`.'):format(saved.model))
  end
  notify.info(('Ready, with %s.'):format(saved.model))
end

return M
