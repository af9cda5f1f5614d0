-- Going back to before a turn, and forward again.
local ask = require('hermes-acp.ui.ask')
local events = require('hermes-acp.events')
local format = require('hermes-acp.ui.format')
local notify = require('hermes-acp.ui.notify')
local panel = require('hermes-acp.chat.panel')
local sessions = require('hermes-acp.sessions')
local task = require('hermes-acp.task')
local turns = require('hermes-acp.chat.turns')

local M = {}

local SCOPES = {
  { scope = 'both', label = 'Files and chat' },
  { scope = 'files', label = 'Only the files' },
  { scope = 'chat', label = 'Only the chat' },
}

---@class hermes.Target
---@field turnId? string
---@field path? string
---@field scope? string
---@field force? boolean

---@async
---@param session hermes.Session
---@param method string
---@param target hermes.Target
---@return table outcome
local function apply(session, method, target)
  local outcome = session:call(method, target)
  local transcript = session.transcript
  transcript:remove(function(block)
    return block.severity == 'restore'
  end)
  transcript.turn = nil
  transcript:add({ kind = 'notice', severity = 'restore', text = outcome.summary })
  require('hermes-acp.checkpoints.timeline').explain(outcome)
  require('hermes-acp.editor.watch').changed()
  events.emit('HermesRestored', { session = session.id, complete = outcome.complete })
  if not session:is_visible() then
    notify.info(outcome.complete and 'Done.' or 'Some files were left alone. The chat says why.')
  end
  return outcome
end

---@param session hermes.Session
---@param outcome table
---@return string?
local function first_conflict(session, outcome)
  local conflicts = vim.tbl_filter(function(file)
    return file.conflict
  end, outcome.files or {})
  local first = conflicts[1]
  local more = conflicts[2] and (' (and %s)'):format(format.count(#conflicts - 1, 'more file')) or ''
  return first and ('%s%s: %s'):format(format.path(first.path, session.cwd), more, first.problem)
end

---Does all that is safe, then offers to overwrite what is in conflict.
---@async
---@param session hermes.Session
---@param method string
---@param target hermes.Target
---@return boolean complete
local function apply_or_force(session, method, target)
  turns.stop(session)
  local outcome = apply(session, method, target)
  local hindrance = outcome.obstacle or first_conflict(session, outcome)
  if not hindrance then
    return outcome.complete
  end
  local force = 'Go ahead: what is overwritten can be brought back'
  task.sleep(50) -- Lets the explanation be drawn behind the picker.
  if ask.select(hindrance, { 'Leave it as it is', force }) ~= force then
    return false
  end
  target.force = true
  return apply(session, method, target).complete
end

---@async
---@param session hermes.Session
---@param target hermes.Target
---@return boolean complete
function M.restore(session, target)
  return apply_or_force(session, '_hermes/checkpoints/restore', target)
end

---@async
function M.redo()
  apply_or_force(sessions.current(), '_hermes/checkpoints/redo', {})
end

---@param session hermes.Session
---@return string id of the turn under the cursor, or else of the last
local function meant_turn(session)
  local transcript = session.transcript
  local line = vim.api.nvim_get_current_buf() == transcript.buf and vim.fn.line('.') or math.huge
  local block = vim.iter(transcript.blocks):rfind(function(each)
    return each.first < line and not each.gone and each.turn and each.turn.id ~= nil
  end)
  if not block then
    task.fail('There is no message to go back to.')
  end
  return block.turn.id
end

---@async
function M.choose()
  local session = sessions.current()
  local id = meant_turn(session)
  local choice = ask.select('Restore to before this message', SCOPES, function(each)
    return each.label
  end)
  M.restore(session, { turnId = id, scope = choice.scope })
end

---@async
function M.edit()
  local session = sessions.current()
  if M.restore(session, { turnId = meant_turn(session) }) then
    panel.focus_input(session)
  end
end

return M
