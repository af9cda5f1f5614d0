-- Changes a buffer as little as possible, so that cursors, marks and folds stay with their text.
local diff = require('hermes-acp.diff')

local M = {}

---A larger hunk is replaced whole.
local MOST_PAIRED = 100

---@param buf integer
---@param row integer
---@param old string
---@param new string
local function change_line(buf, row, old, new)
  local same, tail, shorter = 0, 0, math.min(#old, #new)
  while same < shorter and old:byte(same + 1) == new:byte(same + 1) do
    same = same + 1
  end
  while tail < shorter - same and old:byte(#old - tail) == new:byte(#new - tail) do
    tail = tail + 1
  end
  vim.api.nvim_buf_set_text(buf, row, same, row, #old - tail, { new:sub(same + 1, #new - tail) })
end

---Ends the current undo step.
---@param buf integer
function M.seal(buf)
  vim.api.nvim_buf_call(buf, function()
    vim.cmd('let &l:undolevels = &l:undolevels')
  end)
  if buf == vim.api.nvim_get_current_buf() and vim.fn.mode() == 'i' then
    -- Or the rest of this insertion would belong to no undo step.
    vim.api.nvim_feedkeys(vim.keycode('<C-g>u'), 'in', false)
  end
end

---Starts an undo step that gives the buffer these lines.
---@param buf integer
---@param new string[]
---@return boolean changed
function M.apply(buf, new)
  local old = vim.api.nvim_buf_get_lines(buf, 0, -1, false)
  local edits = diff.edits(old, new)
  if edits[1] then
    M.seal(buf)
  end
  for edit in vim.iter(edits):rev() do
    local paired = math.min(edit.removed, edit.added)
    paired = paired <= MOST_PAIRED and paired or 0
    if edit.removed > paired or edit.added > paired then
      local rest = vim.list_slice(new, edit.new + paired, edit.new + edit.added - 1)
      vim.api.nvim_buf_set_lines(buf, edit.old - 1 + paired, edit.old - 1 + edit.removed, false, rest)
    end
    for offset = 0, paired - 1 do
      change_line(buf, edit.old - 1 + offset, old[edit.old + offset], new[edit.new + offset])
    end
  end
  return edits[1] ~= nil
end

return M
