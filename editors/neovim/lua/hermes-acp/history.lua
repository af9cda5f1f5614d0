-- Picking, resuming, renaming and deleting stored sessions.
local ask = require('hermes-acp.ui.ask')
local format = require('hermes-acp.ui.format')
local notify = require('hermes-acp.ui.notify')
local panel = require('hermes-acp.chat.panel')
local server = require('hermes-acp.server')
local sessions = require('hermes-acp.sessions')
local task = require('hermes-acp.task')

local M = {}

---Older ones are found by searching.
local MOST_LISTED = 500

---@async
---@param cwd? string
---@param most integer
---@return table[]
local function stored(cwd, most)
  server.connect()
  local found, cursor = {}, nil
  repeat
    local page = server.call('session/list', { cwd = cwd, cursor = cursor })
    vim.list_extend(found, page.sessions or {})
    cursor = page.nextCursor
  until not cursor or #found >= most
  return found
end

---@param found table[]
---@return table[] found and, first, the open sessions that it lacks
local function with_open(found)
  for _, session in ipairs(sessions.all) do
    local listed = vim.iter(found):any(function(info)
      return info.sessionId == session.id
    end)
    if session.id and not listed then
      table.insert(found, 1, { sessionId = session.id, cwd = session.cwd, title = session.title })
    end
  end
  return found
end

---@param info table
---@return string
local function label(info)
  local open = sessions.find(info.sessionId)
  local parts = { info.title or 'Untitled' }
  parts[#parts + 1] = open and (open.questions[1] and 'needs an answer' or open.started and 'working' or 'open')
  parts[#parts + 1] = info.updatedAt and format.ago(info.updatedAt)
  parts[#parts + 1] = info.cwd ~= vim.fn.getcwd() and vim.fn.fnamemodify(info.cwd, ':~') or nil
  parts[#parts + 1] = info.snippet
  return table.concat(parts, ' · ')
end

---@async
---@param prompt string
---@param call hermes.Call
---@return table
local function choose(prompt, call)
  local cwd = not call.bang and vim.fn.getcwd() or nil
  server.connect()
  local found = call.text == '' and with_open(stored(cwd, MOST_LISTED))
    or server.call('_hermes/sessions/search', { query = call.text, cwd = cwd }).sessions
  if not (found and found[1]) then
    task.fail(cwd and 'No session found in this folder. :Hermes! sessions looks in all.' or 'No session found.')
  end
  return ask.select(prompt, found, label)
end

---@param info table
local function resume(info)
  local session = sessions.find(info.sessionId) or sessions.add(info.cwd, info.sessionId)
  session.title = info.title
  panel.focus(session)
end

function M.new()
  panel.focus(sessions.add())
end

---@async
function M.last()
  local latest = stored(vim.fn.getcwd(), 1)[1]
  if not latest then
    task.fail('This folder has no session yet.')
  end
  resume(latest)
end

---@async
---@param call hermes.Call
function M.pick(call)
  resume(choose('Session', call))
end

---@async
---@param call hermes.Call
function M.rename(call)
  local session = sessions.current()
  local title = call.text ~= '' and call.text or ask.input('Title', session.title)
  session.title = session:call('session/set_title', { title = title }).title
  session:changed()
end

function M.close()
  if sessions.active then
    sessions.remove(sessions.active)
  end
end

---@async
---@param call hermes.Call
function M.delete(call)
  local info = choose('Delete a session', call)
  local title = info.title or 'Untitled'
  if ask.select(('Delete "%s" and its checkpoints?'):format(title), { 'Keep it', 'Delete it' }) == 'Delete it' then
    server.call('session/delete', { sessionId = info.sessionId })
    local open = sessions.find(info.sessionId)
    if open then
      sessions.remove(open)
    end
    notify.info(('Deleted "%s".'):format(title))
  end
end

return M
