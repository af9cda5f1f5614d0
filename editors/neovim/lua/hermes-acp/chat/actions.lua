-- The chat's :Hermes commands.
local ask = require('hermes-acp.ui.ask')
local context = require('hermes-acp.chat.context')
local input = require('hermes-acp.chat.input')
local panel = require('hermes-acp.chat.panel')
local server = require('hermes-acp.server')
local sessions = require('hermes-acp.sessions')
local task = require('hermes-acp.task')
local turns = require('hermes-acp.chat.turns')

local M = {}

function M.focus()
  local waiting = vim.iter(sessions.all):find(function(session)
    return session.questions[1] ~= nil
  end)
  panel.focus(waiting and not sessions.current().questions[1] and waiting or sessions.current())
end

function M.toggle()
  if panel.is_open() then
    panel.close()
  else
    M.focus()
  end
end

---@async
---@param call hermes.Call
function M.ask(call)
  local session = sessions.current()
  local selection = call.range and ' ' .. context.mention(session, { text = '', range = call.range }) or ''
  local text = call.text ~= '' and call.text or ask.input('Ask Hermes')
  if text ~= '' then
    panel.show(session)
    turns.send(session, text .. selection)
  end
end

---@param call hermes.Call
function M.add(call)
  local session = sessions.current()
  local mention = context.mention(session, call)
  input.set(session, vim.trim(input.text(session) .. ' ' .. mention) .. ' ')
  panel.focus_input(session)
end

---@async
function M.stop()
  turns.stop(sessions.current())
end

---@async
function M.retry()
  local session = sessions.current()
  panel.show(session)
  turns.stop(session)
  turns.send(session, '/retry')
end

---@async
function M.build()
  local session = sessions.current()
  if session:mode() ~= 'plan' or session.started then
    task.fail('There is no finished plan. Ask for one after :Hermes mode plan.')
  end
  require('hermes-acp.options').change(session, 'mode', session.build_mode or 'default')
  panel.show(session)
  turns.send(session, 'Build the plan.')
end

---@async
function M.restart()
  server.stop()
  sessions.current():open()
end

function M.log()
  local rows = require('hermes-acp.ui.rows')
  local lines = require('hermes-acp.diff').lines(server.log ~= '' and server.log or 'The server has reported nothing.')
  require('hermes-acp.ui.scratch').float('Server log', vim.tbl_map(rows.muted, lines))
end

return M
