-- The syntax of @mentions. A space in one is written "\ ".
local M = {}

---@class hermes.Mention
---@field first integer the byte of its @
---@field last integer
---@field name string

---@param name string
---@return string
function M.write(name)
  return '@' .. name:gsub(' ', '\\ ')
end

---@param text string
---@return hermes.Mention[]
function M.find(text)
  local found, masked = {}, ' ' .. text:gsub('\\ ', '__')
  for first, word in masked:gmatch('()[%s(]@(%S+)') do
    local last = first + #word:gsub('[.,;:!?)]+$', '')
    if last > first then
      table.insert(found, { first = first, last = last, name = (text:sub(first + 1, last):gsub('\\ ', ' ')) })
    end
  end
  return found
end

---@param name string
---@param cwd string
---@return string
function M.absolute(name, cwd)
  local path = vim.fs.normalize(name, { expand_env = false })
  return (path:find('^/') or path:find('^%a:/')) and path
    or vim.fs.normalize(cwd .. '/' .. path, { expand_env = false })
end

return M
