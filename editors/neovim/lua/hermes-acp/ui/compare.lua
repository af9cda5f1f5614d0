-- Side-by-side diffs and drafts, each in a tab page of its own.
local diff = require('hermes-acp.diff')
local format = require('hermes-acp.ui.format')
local scratch = require('hermes-acp.ui.scratch')

local M = {}

---Returns a read-only buffer that goes with its window. `q` closes its tab page.
---@param path string decides the filetype
---@param text? string
---@return integer
function M.buffer(path, text)
  local filetype = vim.filetype.match({ filename = path })
  local buf = scratch.buffer(format.line(vim.fs.basename(path)), filetype, { bufhidden = 'wipe', undolevels = -1 })
  scratch.set_lines(buf, 0, -1, diff.lines(text or ''))
  vim.bo[buf].undolevels = vim.go.undolevels
  vim.keymap.set('n', 'q', '<Cmd>tabclose!<CR>', { buffer = buf, nowait = true })
  return buf
end

---Opens a tab page on a buffer. Closing it returns to the window that is current now.
---@param buf integer
---@return integer win
function M.tab(buf)
  local origin = vim.api.nvim_get_current_win()
  vim.cmd('stopinsert | tab split')
  local win, tab = vim.api.nvim_get_current_win(), vim.api.nvim_get_current_tabpage()
  vim.wo[win].winfixbuf = false
  vim.api.nvim_win_set_buf(win, buf)
  vim.api.nvim_create_autocmd('TabClosed', {
    callback = function()
      if vim.api.nvim_tabpage_is_valid(tab) then
        return false
      end
      vim.schedule(function()
        pcall(vim.api.nvim_set_current_win, origin)
      end)
      return true
    end,
  })
  return win
end

---@param win integer
---@param title string
function M.title(win, title)
  vim.wo[win][0].winbar = ' ' .. format.literal(title)
end

---@param left integer buffer
---@param right integer buffer
---@param titles [string, string?]
function M.open(left, right, titles)
  local right_win = M.tab(right)
  local left_win = vim.api.nvim_open_win(left, false, { split = 'left', win = right_win })
  for index, win in ipairs({ left_win, right_win }) do
    M.title(win, titles[index])
    vim.api.nvim_win_call(win, vim.cmd.diffthis)
  end
  M.close_together(left_win, right_win)
end

---Closes the tab page of two windows when either closes.
---@param one integer
---@param other integer
function M.close_together(one, other)
  local tab = vim.api.nvim_win_get_tabpage(one)
  vim.api.nvim_create_autocmd('WinClosed', {
    pattern = { tostring(one), tostring(other) },
    once = true,
    callback = vim.schedule_wrap(function()
      M.close(tab)
    end),
  })
end

---@param tab integer
function M.close(tab)
  if vim.api.nvim_tabpage_is_valid(tab) and #vim.api.nvim_list_tabpages() > 1 then
    vim.cmd.tabclose({ tostring(vim.api.nvim_tabpage_get_number(tab)), bang = true })
  end
end

---Lets the user change a buffer of M.buffer. Writing it hands over its lines and closes its tab page.
---@param buf integer
---@param written fun(lines: string[])
function M.draft(buf, written)
  vim.bo[buf].buftype, vim.bo[buf].modifiable, vim.bo[buf].modified = 'acwrite', true, false
  vim.keymap.del('n', 'q', { buffer = buf })
  vim.api.nvim_create_autocmd('BufWriteCmd', {
    buffer = buf,
    callback = function()
      local tab = vim.api.nvim_get_current_tabpage()
      written(vim.api.nvim_buf_get_lines(buf, 0, -1, false))
      vim.bo[buf].modified = false
      vim.schedule(function()
        M.close(tab)
      end)
    end,
  })
end

return M
