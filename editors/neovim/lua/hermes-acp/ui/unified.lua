-- A change to one file, as rows of a unified diff.
local code = require('hermes-acp.ui.code')
local diff = require('hermes-acp.diff')
local rows = require('hermes-acp.ui.rows')

local M = {}

local CONTEXT = 2

---@class hermes.Change
---@field path string
---@field oldText? string
---@field newText? string

---@class hermes.Unified
---@field rows hermes.Row[]
---@field added integer
---@field removed integer
---@field hidden integer rows that were left out

local SIDES = {
  [' '] = {},
  ['-'] = { fill = 'HermesRemoved', word = 'HermesRemovedWord' },
  ['+'] = { fill = 'HermesAdded', word = 'HermesAddedWord' },
}

---@param text? string
---@return string[]
local function lines_of(text)
  return diff.lines(((text or ''):gsub('\r\n', '\n')))
end

---@param change hermes.Change
---@param most integer rows
---@return hermes.Unified
function M.render(change, most)
  local old, new = lines_of(change.oldText), lines_of(change.newText)
  local result = { rows = {}, added = 0, removed = 0, hidden = 0 }
  local piece = code.new(vim.filetype.match({ filename = change.path }), 2)

  local function put(sign, lines, line, words)
    local side = SIDES[sign]
    for index, text in ipairs(lines) do
      if #result.rows >= most then
        result.hidden = result.hidden + #lines - index + 1
        return
      end
      local row = { text = sign .. ' ' .. text, spans = {}, fill = side.fill, path = change.path }
      row.line = sign == '-' and line or line + index - 1
      for _, range in ipairs(words and words[index] or {}) do
        table.insert(row.spans, { range[1] + 2, range[2] + 2, side.word })
      end
      piece = sign == '-' and piece or code.add(piece, row)
      table.insert(result.rows, row)
    end
  end

  local edits, shown = diff.edits(old, new), 0
  for index, edit in ipairs(edits) do
    local from, after = math.max(edit.new - CONTEXT, shown + 1), edit.new + edit.added
    from = from + (from < edit.new and from > shown + 1 and new[from] == '' and 1 or 0)
    if index > 1 and from > shown + 1 and #result.rows < most then
      table.insert(result.rows, rows.muted('  ⋯'))
      piece = code.new(piece.filetype, piece.indent)
    end
    local removed, added =
      vim.list_slice(old, edit.old, edit.old + edit.removed - 1), vim.list_slice(new, edit.new, after - 1)
    local old_words, new_words = diff.words(#result.rows < most and removed or {}, added)
    shown = math.min(after + CONTEXT, edits[index + 1] and edits[index + 1].new or #new + 1) - 1
    shown = shown - (index == #edits and shown >= after and new[shown] == '' and 1 or 0)
    put(' ', vim.list_slice(new, from, edit.new - 1), from)
    put('-', removed, edit.new, old_words)
    put('+', added, edit.new, new_words)
    put(' ', vim.list_slice(new, after, shown), after)
    result.added, result.removed = result.added + edit.added, result.removed + edit.removed
  end
  return result
end

return M
