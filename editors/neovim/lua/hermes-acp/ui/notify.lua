local format = require('hermes-acp.ui.format')

local M = {}

---@param message string
---@param level integer
local function show(message, level)
  local lines = vim.tbl_map(format.line, vim.split(message, '\n', { trimempty = true }))
  vim.notify('Hermes: ' .. table.concat(lines, '\n'), level, { title = 'Hermes' })
end

---Kept to one screen line: a longer one brings up a prompt, which would swallow the user's next key.
---@param message string
function M.info(message)
  show(format.fit(format.line(message), vim.v.echospace - #'Hermes: '), vim.log.levels.INFO)
end

---@param message string
function M.warn(message)
  show(message, vim.log.levels.WARN)
end

return M
