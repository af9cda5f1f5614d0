-- :checkhealth hermes-acp
local M = {}

local health = vim.health

---@async
local function check_server()
  local server = require('hermes-acp.server')
  server.connect()
  local cmd = assert(require('hermes-acp.binary').find())
  health.ok(('hermes-acp %s at %s'):format(server.hello.agentInfo.version, cmd[1]))
  local status = server.call('_hermes/setup/status', {})
  if status.ready then
    health.ok('A provider is set up')
  else
    health.error(status.problem or 'No provider is set up', 'Run :Hermes setup')
  end
end

function M.check()
  health.start('hermes-acp')
  if vim.fn.has('nvim-0.11') == 0 or not jit then
    return health.error('Neovim 0.11 or later, built with LuaJIT, is needed')
  end
  health.ok('Neovim ' .. tostring(vim.version()))
  local done = false
  require('hermes-acp.task').run(function()
    local ok, problem = pcall(check_server)
    if not ok then
      health.error(type(problem) == 'string' and problem or 'The server stopped. See :Hermes log')
    end
    done = true
  end)
  local answered = vim.wait(20000, function()
    return done
  end)
  if not answered then
    health.error('The server does not answer', 'Run :Hermes restart')
  end
  health.info('Completion: ' .. require('hermes-acp.completion').engine())
end

return M
