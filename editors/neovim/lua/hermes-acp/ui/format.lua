-- Text and numbers as people read them.
local M = {}

---Returns text as one line without control characters.
---@param text string
---@return string
function M.line(text)
  return (text:gsub('%c+', ' '):gsub('\194[\128-\159]', ' '))
end

---@param text string
---@param width integer in cells
---@return string
function M.fit(text, width)
  if vim.api.nvim_strwidth(text) <= width then
    return text
  end
  text = vim.fn.strcharpart(text, 0, width - 1)
  while text ~= '' and vim.api.nvim_strwidth(text) >= width do
    text = vim.fn.strcharpart(text, 0, vim.fn.strchars(text) - 1)
  end
  return text .. '…'
end

---Returns text that a winbar or statusline shows as it is.
---@param text string
---@return string
function M.literal(text)
  return (M.line(text):gsub('%%', '%%%%'))
end

---@param count integer
---@param noun string
---@return string
function M.count(count, noun)
  return ('%d %s%s'):format(count, noun, count == 1 and '' or 's')
end

---@param path string
---@param cwd? string
---@return string
function M.path(path, cwd)
  local folder = (cwd or vim.fn.getcwd()):gsub('[/\\]$', '')
  local inside = vim.startswith(path, folder) and path:sub(#folder + 1):match('^[/\\](.+)')
  return M.line(inside or vim.fn.fnamemodify(path, ':~'))
end

---@param time string RFC 3339
---@return string
function M.ago(time)
  local year, month, day, hour, min, sec = time:match('^(%d+)-(%d+)-(%d+)T(%d+):(%d+):(%d+)')
  local sign, hours, minutes = time:match('([+-])(%d%d):(%d%d)$')
  local offset = sign and (hours * 3600 + minutes * 60) * (sign == '-' and -1 or 1) or 0
  -- os.time reads both as local times, so the zone cancels out.
  local now = os.date('!*t') --[[@as osdateparam]]
  local at = { year = year, month = month, day = day, hour = hour, min = min, sec = sec, isdst = now.isdst }
  local seconds = os.time(now) - os.time(at) + offset
  for _, unit in ipairs({ { 86400, 'day' }, { 3600, 'hour' }, { 60, 'minute' } }) do
    if seconds >= unit[1] then
      return M.count(math.floor(seconds / unit[1]), unit[2]) .. ' ago'
    end
  end
  return 'just now'
end

return M
