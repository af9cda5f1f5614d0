-- Differences between texts, for drawing them and for small edits. Pending hunks come from the server.
local M = {}

---@diagnostic disable-next-line: deprecated
local diff = vim.text.diff or vim.diff

---Hunks with more text than this get no word marks.
local MOST_BYTES = 8000

---@class hermes.Edit
---@field old integer first old line; with none, the one after the gap
---@field removed integer
---@field new integer
---@field added integer

---@param text string
---@return string[]
function M.lines(text)
  local lines, at = {}, 1
  while at <= #text do
    local stop = text:find('\n', at, true) or #text + 1
    lines[#lines + 1], at = text:sub(at, stop - 1), stop + 1
  end
  return lines
end

---@param lines string[]
---@return string
local function join(lines)
  return lines[1] and table.concat(lines, '\n') .. '\n' or ''
end

---@param old string[]
---@param new string[]
---@return hermes.Edit[]
function M.edits(old, new)
  local found = diff(join(old), join(new), { result_type = 'indices', indent_heuristic = true })
  return vim.tbl_map(function(edit)
    local from, removed, to, added = unpack(edit)
    return {
      old = removed == 0 and from + 1 or from,
      removed = removed,
      new = added == 0 and to + 1 or to,
      added = added,
    }
  end, found --[[@as integer[][] ]])
end

---@param lines string[]
---@return string[] words
---@return [integer, integer][] places the line and first byte of each
local function split_words(lines)
  local words, places = {}, {}
  for number, line in ipairs(lines) do
    local at = line:find('%S')
    while at do
      local word = line:match('^[%w_\128-\255]+', at) or line:sub(at, at)
      words[#words + 1], places[#places + 1] = word, { number, at - 1 }
      at = line:find('%S', at + #word)
    end
  end
  return words, places
end

---@param lines string[]
---@param words string[]
---@param places [integer, integer][]
---@param runs [integer, integer][] the first changed word, and how many
---@return table<integer, [integer, integer][]>
local function ranges(lines, words, places, runs)
  local marks, marked = {}, {}
  for _, run in ipairs(runs) do
    local range, on
    for index = run[1], run[1] + run[2] - 1 do
      local line, from = unpack(places[index])
      if line ~= on then
        range, on, marks[line] = { from, from }, line, marks[line] or {}
        table.insert(marks[line], range)
      end
      range[2], marked[line] = from + #words[index], (marked[line] or 0) + #words[index]
    end
  end
  -- Marks on most of a line say nothing that its colour does not.
  for line, bytes in pairs(marked) do
    if bytes > 0.7 * #lines[line]:gsub('%s', '') then
      marks[line] = nil
    end
  end
  return marks
end

---Returns the byte ranges of the words that differ, by line, for each side.
---@param old string[]
---@param new string[]
---@return table<integer, [integer, integer][]> old
---@return table<integer, [integer, integer][]> new
function M.words(old, new)
  if not (old[1] and new[1]) or #join(old) + #join(new) > MOST_BYTES then
    return {}, {}
  end
  local old_words, old_places = split_words(old)
  local new_words, new_places = split_words(new)
  local removed, added = {}, {}
  for index, edit in ipairs(M.edits(old_words, new_words)) do
    removed[index], added[index] = { edit.old, edit.removed }, { edit.new, edit.added }
  end
  return ranges(old, old_words, old_places, removed), ranges(new, new_words, new_places, added)
end

return M
