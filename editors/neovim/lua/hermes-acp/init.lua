local M = {}

---Changes options. The plugin works without this call.
---@param options? table see :help hermes-acp-options
function M.setup(options)
  require('hermes-acp.config').set(options or {})
end

---Text for a statusline, such as "Hermes: working, 3 to review". It is empty until there is something to say.
---@return string
function M.statusline()
  return package.loaded['hermes-acp.sessions'] and require('hermes-acp.status').text() or ''
end

return M
