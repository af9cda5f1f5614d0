-- Shows a file in one of the user's own windows.
local buffers = require('hermes-acp.editor.buffers')

local M = {}

---@param win integer
---@return boolean
local function takes_files(win)
  return win ~= 0
    and vim.api.nvim_win_get_config(win).relative == ''
    and not vim.wo[win].winfixbuf
    and vim.bo[vim.api.nvim_win_get_buf(win)].buftype == ''
end

---@return integer? win the current, the previous or any window for files
function M.find()
  local likely = { vim.api.nvim_get_current_win(), vim.fn.win_getid(vim.fn.winnr('#')) }
  return vim.iter(vim.list_extend(likely, vim.api.nvim_tabpage_list_wins(0))):find(takes_files)
end

---@param path string
---@param line? integer
function M.open(path, line)
  local buf = buffers.load(path)
  local win = vim.api.nvim_get_current_buf() == buf and vim.api.nvim_get_current_win() or vim.fn.bufwinid(buf)
  if win == -1 then
    win = M.find() or vim.api.nvim_open_win(buf, false, { split = 'left', win = -1 })
  end
  vim.api.nvim_set_current_win(win)
  vim.cmd("normal! m'")
  vim.bo[buf].buflisted = true
  vim.api.nvim_win_set_buf(win, buf)
  if line then
    vim.api.nvim_win_set_cursor(win, { math.max(1, math.min(line, vim.api.nvim_buf_line_count(buf))), 0 })
    vim.cmd('normal! ^zv')
  end
end

return M
