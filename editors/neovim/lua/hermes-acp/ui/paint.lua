-- Highlights rows as they come on screen, so that cost follows the window and not the buffer.
local code = require('hermes-acp.ui.code')
local inline = require('hermes-acp.ui.inline')
local scratch = require('hermes-acp.ui.scratch')

local M = {}

local namespace = vim.api.nvim_create_namespace('hermes-acp.paint')

---@type table<integer, fun(line: integer): hermes.Row?>
local sources = {}

---@param buf integer
---@param line integer
---@param spans? hermes.Span[]
---@param priority integer
local function mark(buf, line, spans, priority)
  for _, span in ipairs(spans or {}) do
    local options = { end_col = span[2], hl_group = span[3], conceal = span.conceal, priority = priority }
    options.ephemeral, options.strict = true, false
    vim.api.nvim_buf_set_extmark(buf, namespace, line, span[1], options)
  end
end

vim.api.nvim_set_decoration_provider(namespace, {
  on_win = function(_, _, buf)
    return sources[buf] ~= nil
  end,
  on_line = function(_, _, buf, line)
    local row = sources[buf](line)
    if not row then
      return
    end
    if row.fill then
      local options = { end_row = line + 1, hl_group = row.fill, hl_eol = true, priority = 90 }
      options.ephemeral, options.strict = true, false
      vim.api.nvim_buf_set_extmark(buf, namespace, line, 0, options)
    end
    if row.prose and not row.spans then
      row.spans = inline.spans(row.text)
    elseif row.code and not row.syntax then
      code.highlight(row.code)
    end
    mark(buf, line, row.syntax, 100)
    mark(buf, line, row.spans, 110)
  end,
})

---@param buf integer
---@param row_at fun(line: integer): hermes.Row? counting from 0
function M.attach(buf, row_at)
  if not sources[buf] then
    vim.api.nvim_create_autocmd('BufWipeout', {
      buffer = buf,
      callback = function()
        sources[buf] = nil
      end,
    })
  end
  sources[buf] = row_at
end

---Fills a buffer with rows.
---@param buf integer
---@param rows hermes.Row[]
function M.show(buf, rows)
  M.attach(buf, function(line)
    return rows[line + 1]
  end)
  local lines = {}
  for index, row in ipairs(rows) do
    lines[index] = row.text
  end
  scratch.set_lines(buf, 0, -1, lines)
end

---For 'statuscolumn', which also reaches the wrapped parts of a line.
---@return string
function M.gutter()
  local source = sources[vim.api.nvim_get_current_buf()]
  local row = source and source(vim.v.lnum - 1)
  return row and row.bar and '%#' .. row.bar .. '#▌' or '%#Normal# '
end

return M
