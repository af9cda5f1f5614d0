-- The texts that the server has read of each buffer. ACP's write does not say which read it builds on,
-- and reads overlap, so a write is checked against every recent one.
local diff = require('hermes-acp.diff')

local M = {}

local RECENT_MS = 3000

---@class hermes.Loan
---@field text string
---@field time integer

---@type table<integer, hermes.Loan[]>
local loans = {}

---@param buf integer
---@return hermes.Loan[] loans the recent ones, and the last however old
local function recent(buf)
  local list = loans[buf] or {}
  while list[2] and vim.uv.now() - list[1].time > RECENT_MS do
    table.remove(list, 1)
  end
  loans[buf] = list
  return list
end

---Notes a read.
---@param buf integer
---@param text string
function M.lend(buf, text)
  local list = recent(buf)
  local last = list[#list]
  list[last and last.text == text and #list or #list + 1] = { text = text, time = vim.uv.now() }
end

---@param buf integer
function M.forget(buf)
  loans[buf] = nil
end

---@param one hermes.Edit
---@param other hermes.Edit
---@return boolean
local function overlap(one, other)
  return one.old < other.old + math.max(other.removed, 1) and other.old < one.old + math.max(one.removed, 1)
end

---Tells whether a write would change lines that the user typed after one of the reads.
---@param buf integer
---@param now string[]
---@param new string[]
---@return boolean
function M.crosses_typing(buf, now, new)
  local list, edits = recent(buf), diff.edits(now, new)
  for _, loan in ipairs(list) do
    for _, typed in ipairs(diff.edits(now, diff.lines(loan.text))) do
      for _, edit in ipairs(edits) do
        if overlap(typed, edit) then
          return true
        end
      end
    end
  end
  return list[1] == nil
end

return M
