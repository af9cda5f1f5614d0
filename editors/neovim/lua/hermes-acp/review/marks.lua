-- Draws pending hunks in the real buffer.
local diff = require('hermes-acp.diff')
local keymap = require('hermes-acp.ui.keymap')
local task = require('hermes-acp.task')

local M = {}

local namespace = vim.api.nvim_create_namespace('hermes-acp.review')
local hint_namespace = vim.api.nvim_create_namespace('hermes-acp.review.hint')

local MOST_REMOVED = 500
local PADDING = (' '):rep(300)

---@class hermes.Drawn
---@field hunks hermes.Hunk[]
---@field tick? integer the buffer's changedtick when they were all drawn
---@field group integer
---@field unmap fun()

---@type table<integer, hermes.Drawn>
local drawn = {}

---Returns the lines that a hunk is found on. A pure removal is on the line after it.
---@param hunk hermes.Hunk
---@param count integer lines in the buffer
---@return integer first
---@return integer last
function M.extent(hunk, count)
  local first = math.max(1, math.min(hunk.newStart, count))
  return first, math.min(count, math.max(first, hunk.newStart + hunk.newLines - 1))
end

---@param removed string[]
---@param words table<integer, [integer, integer][]>
---@return hermes.Chunk[][]
local function virtual_lines(removed, words)
  local lines = {}
  for index, text in ipairs(vim.list_slice(removed, 1, MOST_REMOVED)) do
    local chunks, at = {}, 0
    for _, range in ipairs(words[index] or {}) do
      table.insert(chunks, { text:sub(at + 1, range[1]), 'HermesRemoved' })
      table.insert(chunks, { text:sub(range[1] + 1, range[2]), 'HermesRemovedWord' })
      at = range[2]
    end
    table.insert(chunks, { text:sub(at + 1) .. PADDING, 'HermesRemoved' })
    lines[index] = chunks
  end
  if #removed > MOST_REMOVED then
    table.insert(
      lines,
      { { ('⋯ %d more removed lines (:Hermes diff)'):format(#removed - MOST_REMOVED), 'HermesMuted' } }
    )
  end
  return lines
end

---@param buf integer
---@param hunk hermes.Hunk
local function draw_hunk(buf, hunk)
  local count = vim.api.nvim_buf_line_count(buf)
  local first, last = M.extent(hunk, count)
  local function mark(line, column, options)
    options.strict = false
    vim.api.nvim_buf_set_extmark(buf, namespace, line - 1, column, options)
  end
  local added = hunk.newLines > 0 and vim.api.nvim_buf_get_lines(buf, first - 1, last, false) or {}
  local old_words, new_words = diff.words(hunk.removed or {}, added)
  if added[1] then
    mark(first, 0, { end_row = last, hl_group = 'HermesAdded', hl_eol = true, priority = 90 })
  end
  local sign = added[1] and { '┃', 'HermesAddedSign' }
    or { hunk.newStart > count and '▁' or '▔', 'HermesRemovedSign' }
  mark(first, 0, { end_row = last - 1, sign_text = sign[1], sign_hl_group = sign[2], priority = 8 })
  for index, ranges in pairs(new_words) do
    for _, range in ipairs(ranges) do
      mark(first + index - 1, range[1], { end_col = range[2], hl_group = 'HermesAddedWord', priority = 200 })
    end
  end
  if hunk.removed and hunk.removed[1] then
    local lines = virtual_lines(hunk.removed, old_words)
    mark(first, 0, { virt_lines = lines, virt_lines_above = hunk.newStart <= count, virt_lines_overflow = 'scroll' })
  end
end

---Neovim does not scroll to virtual lines above the first line by itself.
---@param buf integer
---@param hunk? hermes.Hunk
local function reveal_top(buf, hunk)
  for _, win in ipairs(hunk and hunk.newStart == 1 and vim.fn.win_findbuf(buf) or {}) do
    vim.api.nvim_win_call(win, function()
      if hunk and vim.fn.line('w0') == 1 and not vim.wo.diff then
        vim.fn.winrestview({ topfill = math.min(#(hunk.removed or {}), math.floor(vim.fn.winheight(0) / 2)) })
      end
    end)
  end
end

---Shows the keys beside the hunk under the cursor.
---@param buf integer
local function hint(buf)
  vim.api.nvim_buf_clear_namespace(buf, hint_namespace, 0, -1)
  local state = drawn[buf]
  if
    not state
    or buf ~= vim.api.nvim_get_current_buf()
    or state.tick ~= vim.b[buf].changedtick
    or vim.fn.mode() == 'i'
  then
    return
  end
  local line, count = vim.fn.line('.'), vim.api.nvim_buf_line_count(buf)
  for index, hunk in ipairs(state.hunks) do
    local first, last = M.extent(hunk, count)
    if first <= line and line <= last then
      local chunks = keymap.hints({
        { 'review', 'accept', 'accept' },
        { 'review', 'reject', 'reject' },
      })
      table.insert(chunks, 1, { (' %d/%d  '):format(index, #state.hunks), 'HermesMuted' })
      local options = { virt_text = chunks, virt_text_pos = 'eol_right_align', hl_mode = 'combine' }
      vim.api.nvim_buf_set_extmark(buf, hint_namespace, line - 1, 0, options)
      return line == 1 and reveal_top(buf, hunk) or nil
    end
  end
end

---@param buf integer
function M.clear(buf)
  local state = drawn[buf]
  drawn[buf] = nil
  if state and vim.api.nvim_buf_is_valid(buf) then
    state.unmap()
    vim.api.nvim_del_augroup_by_id(state.group)
    vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
    hint(buf)
  end
end

---@param buf integer
---@param typed fun()
---@return hermes.Drawn
local function attach(buf, typed)
  local group = vim.api.nvim_create_augroup('hermes-acp.review.' .. buf, {})
  local function on(events, handler)
    local function callback()
      handler(buf)
    end
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buf, callback = callback })
  end
  on({ 'TextChanged', 'TextChangedI' }, typed)
  on({ 'CursorMoved', 'CursorMovedI', 'BufEnter' }, hint)
  on('BufUnload', M.clear)
  return { hunks = {}, group = group, unmap = keymap.bind(buf, 'review') }
end

---Removes the marks that start in these lines. Clearing the namespace there would take those that end in them too.
---@param buf integer
---@param from integer
---@param to integer the line after the last, from 0
local function erase(buf, from, to)
  for _, mark in ipairs(from < to and vim.api.nvim_buf_get_extmarks(buf, namespace, { from, 0 }, { to, 0 }, {}) or {}) do
    if mark[2] < to then
      vim.api.nvim_buf_del_extmark(buf, namespace, mark[1])
    end
  end
end

---Replaces the marks from the top down, a slice of time at once, so that nothing flickers or stalls.
---@async
---@param buf integer
---@param file hermes.PendingFile
---@param typed fun() is called when the text changes
function M.draw(buf, file, typed)
  if not vim.api.nvim_buf_is_loaded(buf) then
    return
  end
  local state, tick = drawn[buf] or attach(buf, typed), vim.b[buf].changedtick
  if state.tick == tick and vim.deep_equal(state.hunks, file.hunks) then
    return
  end
  local is_new_top = (state.hunks[1] or {}).id ~= (file.hunks[1] or {}).id
  drawn[buf], state.hunks, state.tick = state, file.hunks, nil
  local pace, cleared, count = task.pacer(), 0, vim.api.nvim_buf_line_count(buf)
  for _, hunk in ipairs(file.withheld and {} or file.hunks) do
    local _, last = M.extent(hunk, count)
    erase(buf, cleared, last)
    cleared = last
    draw_hunk(buf, hunk)
    pace()
    if drawn[buf] ~= state or vim.b[buf].changedtick ~= tick then
      return typed()
    end
  end
  erase(buf, cleared, count + 1)
  state.tick = tick
  reveal_top(buf, is_new_top and file.hunks[1] or nil)
  hint(buf)
end

return M
