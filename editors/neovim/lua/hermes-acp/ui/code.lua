-- Tree-sitter colours for pieces of source inside other text.
local M = {}

---Longer pieces are parsed in parts, and longer lines not at all, which bounds the cost of a redraw.
local MOST_ROWS, LONGEST_LINE = 60, 500

---@class hermes.Code
---@field filetype string
---@field indent integer bytes before the source on each row
---@field rows hermes.Row[]

---@param filetype? string
---@param indent? integer
---@return hermes.Code
function M.new(filetype, indent)
  return { filetype = filetype or '', indent = indent or 0, rows = {} }
end

---@param piece hermes.Code
---@param row hermes.Row
---@return hermes.Code piece the one that takes the next row
function M.add(piece, row)
  row.code = piece
  table.insert(piece.rows, row)
  return #piece.rows < MOST_ROWS and piece or M.new(piece.filetype, piece.indent)
end

---@type table<string, vim.treesitter.Query|false>
local queries = {}

---@param filetype string
---@return vim.treesitter.Query|false
local function query_for(filetype)
  if queries[filetype] == nil then
    local language = filetype:find('^[%w_]+$') and vim.treesitter.language.get_lang(filetype)
    local ok, query = pcall(function()
      return language and vim.treesitter.language.add(language) and vim.treesitter.query.get(language, 'highlights')
    end)
    queries[filetype] = ok and query or false
  end
  return queries[filetype]
end

---Sets `syntax` on each row of the piece.
---@param piece hermes.Code
function M.highlight(piece)
  local lines = {}
  for index, row in ipairs(piece.rows) do
    row.syntax, lines[index] = {}, #row.text <= LONGEST_LINE and row.text:sub(piece.indent + 1) or ''
  end
  local query = query_for(piece.filetype)
  if not query then
    return
  end
  local source = table.concat(lines, '\n')
  local parser = vim.treesitter.get_string_parser(source, query.lang, { injections = { [query.lang] = '' } })
  for id, node in query:iter_captures(assert(parser:parse())[1]:root(), source) do
    local first, from, last, to = node:range()
    local group = '@' .. query.captures[id] .. '.' .. query.lang
    for line = first, math.min(last, #lines - 1) do
      local start, stop = line == first and from or 0, line == last and to or #lines[line + 1]
      table.insert(piece.rows[line + 1].syntax, { piece.indent + start, piece.indent + stop, group })
    end
  end
end

return M
