-- The rows of the timeline and of its preview.
local Markdown = require('hermes-acp.ui.markdown')
local card = require('hermes-acp.chat.card')
local format = require('hermes-acp.ui.format')
local rows = require('hermes-acp.ui.rows')

local M = {}

---@class hermes.TimelineRow : hermes.Row
---@field turn? table
---@field file? table

local NOTES = {
  { 'created', 'new' },
  { 'deleted', 'deleted' },
  { 'binary', 'binary' },
  { 'byCommand', 'by a command' },
  { 'undone', 'undone' },
}

---@param session hermes.Session
---@param turn table
---@param file table
---@return hermes.Row
local function file_row(session, turn, file)
  local name = { format.path(file.path, session.cwd), file.undone and 'HermesMuted' or nil }
  local chunks = rows.with_counts({ { '│   ', 'HermesMuted' }, name }, file)
  for _, note in ipairs(NOTES) do
    chunks[#chunks + 1] = file[note[1]] and { ' · ' .. note[2], 'HermesMuted' } or nil
  end
  return rows.new(chunks, { turn = turn, file = file })
end

---@param session hermes.Session
---@param turns table[]
---@return hermes.TimelineRow[]
function M.list(session, turns)
  local list = {}
  for _, turn in ipairs(turns) do
    local title = { { turn.inChat and '● ' or '○ ', 'HermesUser' }, { format.line(turn.prompt), 'HermesTitle' } }
    local facts =
      { format.ago(turn.time), turn.files and turn.files[1] and format.count(#turn.files, 'file') or 'no changes' }
    facts[3] = not turn.inChat and 'no longer in the chat' or nil
    table.insert(list, rows.new(title, { turn = turn }))
    table.insert(list, rows.new({ { '│ ' .. table.concat(facts, ' · '), 'HermesMuted' } }, { turn = turn }))
    for _, file in ipairs(turn.files or {}) do
      table.insert(list, file_row(session, turn, file))
    end
    table.insert(list, rows.new({ { '│', 'HermesMuted' } }, { turn = turn }))
  end
  table.insert(list, rows.muted(list[1] and '○ Start of the session' or 'No turns yet.'))
  return list
end

---@param session hermes.Session
---@param changes hermes.Change[]
---@return hermes.Row[]
function M.diffs(session, changes)
  local list = {}
  for _, change in ipairs(changes) do
    vim.list_extend(list, card.diffs(session, { change }, card.MOST_ROWS - #list, true).rows)
    table.insert(list, rows.blank())
  end
  return list
end

---@param session hermes.Session
---@param outcome table
---@return hermes.Row[]
function M.outcome(session, outcome)
  local list = Markdown.new(outcome.summary):view()
  table.insert(list, rows.blank())
  local changes = vim.tbl_filter(function(file)
    return (file.oldText or file.newText) ~= nil
  end, outcome.files or {})
  return vim.list_extend(list, M.diffs(session, changes))
end

return M
