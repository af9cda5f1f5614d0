-- Turns Markdown into rows as it streams in. Finished lines are never read again.
local code = require('hermes-acp.ui.code')

---@class hermes.Markdown
---@field private rows hermes.Row[] the last is unfinished
---@field private fence? string the marks that opened the current code block
---@field private piece? hermes.Code
local Markdown = {}
Markdown.__index = Markdown

---@param text? string
---@return hermes.Markdown
function Markdown.new(text)
  local self = setmetatable({ rows = { { text = '', prose = true } } }, Markdown)
  self:append(text or '')
  return self
end

---@private
---@param row hermes.Row
---@return boolean
function Markdown:closes(row)
  local marks = self.fence and row.text:match('^%s*([`~]+)%s*$')
  return marks and vim.startswith(marks, self.fence) or false
end

---@param row hermes.Row
local function style_fence(row)
  local marks = #row.text:match('^%s*[`~]+')
  row.prose, row.fill = nil, 'HermesCodeBlock'
  row.spans = { { 0, marks, conceal = '' }, { marks, #row.text, 'HermesMuted' } }
end

---@private
---@param row hermes.Row
function Markdown:finish(row)
  row.text = row.text:gsub('\r$', '')
  if self:closes(row) then
    self.fence = nil
    style_fence(row)
  elseif self.fence then
    self.piece = code.add(self.piece, row)
  else
    local marks, language = row.text:match('^%s*(```+)%s*([^`%s]*)[^`]*$')
    if not marks then
      marks, language = row.text:match('^%s*(~~~+)%s*(%S*)')
    end
    if marks then
      self.fence, self.piece = marks, code.new(language)
      style_fence(row)
    end
  end
  table.insert(self.rows, self.fence and { text = '', fill = 'HermesCodeBlock' } or { text = '', prose = true })
end

---@param text string
function Markdown:append(text)
  for part, newline in text:gmatch('([^\n]*)(\n?)') do
    local row = self.rows[#self.rows]
    row.text, row.spans = row.text .. part, nil
    if newline ~= '' then
      self:finish(row)
    end
  end
end

---@return hermes.Row[] rows without blank ones at either end
function Markdown:view()
  local first, last = 1, #self.rows
  if self:closes(self.rows[last]) then
    style_fence(self.rows[last])
  end
  while last > 0 and not self.rows[last].text:find('%S') do
    last = last - 1
  end
  while first < last and not self.rows[first].text:find('%S') do
    first = first + 1
  end
  return vim.list_slice(self.rows, first, last)
end

return Markdown
