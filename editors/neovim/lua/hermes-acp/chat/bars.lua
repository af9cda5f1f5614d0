-- The winbar and statuslines of the panel.
local format = require('hermes-acp.ui.format')
local keymap = require('hermes-acp.ui.keymap')

local M = {}

local NEARLY_FULL = 80
---A narrower winbar leaves out the size of the context.
local ROOMY = 50

---@param session hermes.Session
---@param width integer
---@return string
local function usage(session, width)
  local parts, used = {}, session.usage
  if used and used.size > 0 then
    local percent = math.ceil(100 * used.used / used.size)
    local colour = percent >= NEARLY_FULL and '%#HermesWarning#' or ''
    table.insert(parts, colour .. percent .. '%%%*' .. (width >= ROOMY and (' of %dk'):format(used.size / 1000) or ''))
  end
  if used and used.cost then
    table.insert(parts, (used.cost.amount < 0.1 and '$%.3f' or '$%.2f'):format(used.cost.amount))
  end
  return table.concat(parts, ' · ')
end

---@param session hermes.Session
---@param width integer
---@return string
function M.winbar(session, width)
  local names = {}
  for _, option in ipairs(session.options) do
    local name = format.literal(require('hermes-acp.options').current_name(option))
    if option.id == 'model' then
      table.insert(names, 1, name)
    elseif option.id == 'mode' or option.category == 'thought_level' and option.currentValue ~= 'default' then
      table.insert(names, name)
    end
  end
  return (' %%<%s%%= %s '):format(names[1] and table.concat(names, ' · ') or 'Hermes', usage(session, width))
end

---@param session hermes.Session
---@return string
function M.title(session)
  local others = #require('hermes-acp.sessions').all - 1
  local title = format.literal(session.title or 'New session')
    .. (others > 0 and (' · %d more open'):format(others) or '')
  return '%#HermesRule#─%#HermesMuted# ' .. title .. ' %#HermesRule#%<%='
end

---@return string
function M.keys()
  return keymap.statusline({
    { 'input', 'send_insert', 'send' },
    { 'input', 'transcript', 'transcript' },
    { 'panel', 'help', 'keys' },
  })
end

return M
