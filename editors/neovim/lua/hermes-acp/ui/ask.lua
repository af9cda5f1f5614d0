-- vim.ui inside a task. Cancelling ends the task.
local format = require('hermes-acp.ui.format')
local task = require('hermes-acp.task')

local M = {}

---@async
---@param open fun(done: function)
---@return any
local function answer(open)
  -- Scheduled, since the built-in prompts block, and the caller may be handling a message.
  local value = task.await(vim.schedule_wrap(function(done)
    local ok, problem = pcall(open, vim.schedule_wrap(done))
    if not ok and not tostring(problem):find('Keyboard interrupt') then
      error(problem, 0)
    end
  end))
  if value == nil then
    task.fail(task.QUIET)
  end
  return value
end

---@async
---@generic T
---@param prompt string
---@param items T[]
---@param label? fun(item: T): string
---@return T
function M.select(prompt, items, label)
  return answer(function(done)
    vim.ui.select(items, {
      prompt = format.line(prompt),
      format_item = function(item)
        return format.line((label or tostring)(item))
      end,
    }, done)
  end)
end

---@async
---@param prompt string
---@param default? string
---@return string
function M.input(prompt, default)
  return vim.trim(answer(function(done)
    vim.ui.input({ prompt = prompt .. ': ', default = default and format.line(default) }, done)
  end))
end

return M
