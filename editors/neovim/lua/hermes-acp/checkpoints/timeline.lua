-- A tab page with the session's turns on the left, and a preview of the one under the cursor.
local compare = require('hermes-acp.ui.compare')
local format = require('hermes-acp.ui.format')
local keymap = require('hermes-acp.ui.keymap')
local paint = require('hermes-acp.ui.paint')
local rows = require('hermes-acp.ui.rows')
local scratch = require('hermes-acp.ui.scratch')
local sessions = require('hermes-acp.sessions')
local task = require('hermes-acp.task')
local views = require('hermes-acp.checkpoints.views')

local M = {}

---A turn's other files are previewed from their own lines.
local MOST_PREVIEWED = 20

---@class hermes.Timeline
---@field session hermes.Session
---@field tab integer
---@field list integer window
---@field preview integer window
---@field rows hermes.TimelineRow[]
---@field subject? string what the preview is about

---@type hermes.Timeline?
local view

---@return hermes.Timeline?
local function shown()
  return view and vim.api.nvim_win_is_valid(view.list) and vim.api.nvim_win_is_valid(view.preview) and view or nil
end

---@param timeline hermes.Timeline
---@return hermes.TimelineRow
---@return string subject
local function at_cursor(timeline)
  local row = timeline.rows[vim.api.nvim_win_get_cursor(timeline.list)[1]] or rows.blank()
  return row, (row.turn and row.turn.id or '') .. (row.file and row.file.path or '')
end

---@param timeline hermes.Timeline
---@param title string
---@param list hermes.Row[]
local function show_preview(timeline, title, list)
  if shown() == timeline then
    paint.show(vim.api.nvim_win_get_buf(timeline.preview), list)
    vim.api.nvim_win_set_cursor(timeline.preview, { 1, 0 })
    compare.title(timeline.preview, title)
  end
end

---@async
---@param session hermes.Session
---@param turn table
---@param file table
---@return hermes.Change
---@return string? withheld
local function change_of(session, turn, file)
  local texts = session:call('_hermes/checkpoints/file', { turnId = turn.id, path = file.path })
  return { path = file.path, oldText = texts.before, newText = texts.after }, texts.withheld
end

---@async
---@param timeline hermes.Timeline
local function preview(timeline)
  local row, subject = at_cursor(timeline)
  if subject == timeline.subject then
    return
  end
  timeline.subject = subject
  local list, files = {}, row.file and { row.file } or row.turn and row.turn.files or {}
  for _, file in ipairs(vim.list_slice(files, 1, MOST_PREVIEWED)) do
    local change, withheld = change_of(timeline.session, row.turn, file)
    if timeline.subject ~= subject then
      return
    end
    local note = withheld and rows.muted(format.path(file.path, timeline.session.cwd) .. ': ' .. withheld)
    vim.list_extend(list, note and { note, rows.blank() } or views.diffs(timeline.session, { change }))
  end
  list[#list + 1] = #files > MOST_PREVIEWED and rows.muted('⋯ ' .. format.count(#files - MOST_PREVIEWED, 'more file'))
    or nil
  show_preview(
    timeline,
    row.turn and 'What this turn changed' or '',
    list[1] and list or { rows.muted('No files changed.') }
  )
end

---@async
---@param timeline hermes.Timeline
local function fill(timeline)
  local listed = timeline.session:call('_hermes/checkpoints/list')
  if shown() == timeline then
    timeline.rows = views.list(timeline.session, listed.turns or {})
    paint.show(vim.api.nvim_win_get_buf(timeline.list), timeline.rows)
    local redo = listed.canRedo and keymap.label('timeline', 'redo')
    compare.title(timeline.list, 'Timeline' .. (redo and (' · %s redoes the last restore'):format(redo) or ''))
  end
end

function M.refresh()
  local timeline = shown()
  if timeline and timeline.session:is_open() then
    task.run(function()
      fill(timeline)
      if shown() == timeline then -- The preview stays, as it may be explaining a restore.
        timeline.subject = select(2, at_cursor(timeline))
      end
    end)
  end
end

---@param outcome table
function M.explain(outcome)
  local timeline = shown()
  if timeline then
    show_preview(timeline, outcome.complete and 'Done' or 'Not finished', views.outcome(timeline.session, outcome))
  end
end

---@param timeline hermes.Timeline
---@return table<string, function>
local function actions(timeline)
  local session = timeline.session
  ---@param work async fun(target: hermes.Target, row: hermes.TimelineRow)
  local function on_turn(work)
    return function()
      local row = at_cursor(timeline)
      task.run(function()
        return row.turn and work({ turnId = row.turn.id, path = row.file and row.file.path }, row)
      end)
    end
  end
  local function restore(scope)
    return on_turn(function(target)
      target.scope, target.path = scope, scope ~= 'chat' and target.path or nil
      require('hermes-acp.checkpoints.restore').restore(session, target)
    end)
  end
  return {
    restore = restore(nil),
    files = restore('files'),
    chat = restore('chat'),
    preview = on_turn(function(target)
      if session.started then
        task.fail('A turn is running. Wait for it, or :Hermes stop.')
      end
      show_preview(
        timeline,
        'What a restore would do',
        views.outcome(session, session:call('_hermes/checkpoints/preview', target))
      )
    end),
    diff = on_turn(function(_, row)
      local file = row.file or (row.turn.files or {})[1] or task.fail('This turn changed no file.')
      local change, withheld = change_of(session, row.turn, file)
      if withheld then
        task.fail(withheld)
      end
      compare.open(
        compare.buffer(file.path, change.oldText),
        compare.buffer(file.path, change.newText),
        { 'Before', 'After: q goes back' }
      )
    end),
    close = function()
      compare.close(timeline.tab)
    end,
    help = function()
      keymap.help({ 'timeline' })
    end,
  }
end

---@param session hermes.Session
---@return hermes.Timeline
local function create(session)
  local options = { bufhidden = 'wipe', undolevels = -1, tabstop = 4 }
  local list_buf, preview_buf =
    scratch.buffer('timeline', 'hermes-timeline', options), scratch.buffer('preview', 'hermes-preview', options)
  local list = compare.tab(list_buf)
  local side =
    vim.api.nvim_open_win(preview_buf, false, { split = 'right', win = list, width = math.floor(vim.o.columns * 0.58) })
  local timeline =
    { session = session, tab = vim.api.nvim_get_current_tabpage(), list = list, preview = side, rows = {} }
  local keys = keymap.statusline({
    { 'timeline', 'restore', 'restore' },
    { 'timeline', 'files', 'files' },
    { 'timeline', 'chat', 'chat' },
    { 'timeline', 'preview', 'preview' },
    { 'timeline', 'help', 'keys' },
  })
  scratch.dress(list, { cursorline = true, wrap = false, statusline = keys })
  scratch.dress(side, { statusline = ' ' .. format.literal(session.title or '') })
  keymap.bind(list_buf, 'timeline', actions(timeline))
  keymap.bind(preview_buf, 'timeline', actions(timeline))
  local function moved()
    task.run(function()
      return shown() == timeline and preview(timeline)
    end)
  end
  vim.api.nvim_create_autocmd('CursorMoved', { buffer = list_buf, callback = task.coalesce(30, moved) })
  compare.close_together(list, side)
  return timeline
end

---@async
function M.open()
  local session = sessions.current()
  session:open()
  if view then
    compare.close(view.tab)
  end
  local timeline = create(session)
  view = timeline
  fill(timeline)
  if shown() == timeline then
    preview(timeline)
  end
end

return M
