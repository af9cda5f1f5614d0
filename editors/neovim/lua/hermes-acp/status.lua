local pending = require('hermes-acp.review.pending')
local sessions = require('hermes-acp.sessions')

local M = {}

---@return string
function M.text()
  local activity
  for _, session in ipairs(sessions.all) do
    activity = session.questions[1] and 'needs an answer' or activity or session.started and 'working' or nil
  end
  local parts, hunks = { activity }, pending.totals().hunks
  if hunks > 0 then
    table.insert(parts, hunks .. ' to review')
  end
  return parts[1] and 'Hermes: ' .. table.concat(parts, ', ') or ''
end

return M
