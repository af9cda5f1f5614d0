-- Accepting and rejecting.
local ask = require('hermes-acp.ui.ask')
local format = require('hermes-acp.ui.format')
local marks = require('hermes-acp.review.marks')
local notify = require('hermes-acp.ui.notify')
local pending = require('hermes-acp.review.pending')
local sessions = require('hermes-acp.sessions')
local task = require('hermes-acp.task')

local M = {}

local DONE = { accept = 'Accepted %s.', reject = 'Rejected %s. :Hermes unreject undoes it.', undo = 'Brought back %s.' }

---@return string
function M.current_path()
  local path = vim.api.nvim_buf_get_name(0)
  if path == '' or vim.bo.buftype ~= '' then
    task.fail('This buffer is not a file. :Hermes next goes to a pending hunk.')
  end
  return path
end

---@async
---@param range? [integer, integer] the cursor's line by default
---@return { path: string, hunks: string[] }
local function hunks_in(range)
  local path, line, count, ids = M.current_path(), vim.fn.line('.'), vim.fn.line('$'), {}
  local file = pending.file(sessions.current(), path)
  local from, to = unpack(range or { line, line })
  for _, hunk in ipairs(file.hunks) do
    local first, last = marks.extent(hunk, count)
    if file.withheld or first <= to and from <= last then
      table.insert(ids, hunk.id)
    end
  end
  if not ids[1] then -- The server would read an empty list as the whole file.
    task.fail('There is no pending hunk here. :Hermes next goes to one.')
  end
  return { path = path, hunks = ids }
end

---@async
---@param verb 'accept'|'reject'|'undo'
---@param selection table
---@param reason? string
local function settle(verb, selection, reason)
  selection.reason = reason ~= '' and reason or nil
  local result = sessions.current():call('_hermes/review/' .. verb, selection)
  require('hermes-acp.editor.watch').changed()
  local problems = vim.tbl_map(function(each)
    return format.path(each.path) .. ': ' .. each.problem
  end, result.problems or {})
  if problems[1] then
    task.fail(table.concat(problems, '\n'))
  end
  notify.info(result.settled > 0 and DONE[verb]:format(format.count(result.settled, 'hunk')) or 'Nothing to do.')
end

---@async
---@param call hermes.Call
function M.accept(call)
  settle('accept', hunks_in(call.range))
end

---@async
function M.accept_file()
  settle('accept', { path = M.current_path() })
end

---@async
function M.accept_all()
  settle('accept', {})
end

---@async
---@param call hermes.Call
function M.reject(call)
  settle('reject', hunks_in(call.range), call.text)
end

---@async
---@param call hermes.Call
function M.reject_why(call)
  settle('reject', hunks_in(call.range), ask.input('Reason'))
end

---@async
---@param call hermes.Call
function M.reject_file(call)
  settle('reject', { path = M.current_path() }, call.text)
end

---@async
---@param call hermes.Call
function M.reject_all(call)
  settle('reject', {}, call.text)
end

---@async
function M.undo()
  settle('undo', {})
end

return M
