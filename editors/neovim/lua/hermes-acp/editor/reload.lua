-- Brings an unmodified buffer up to date with its file.
local splice = require('hermes-acp.editor.splice')

local M = {}

---@param buf integer
---@return string? stamp nothing if there is no such file
local function stamp(buf)
  local stat = vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf))
  return stat
      and stat.type == 'file'
      and table.concat({ stat.ino, stat.size, stat.ctime.sec, stat.mtime.sec, stat.mtime.nsec }, ' ')
    or nil
end

---Notes that the buffer and its file agree.
---@param buf integer
function M.in_step(buf)
  vim.b[buf].hermes_stamp = stamp(buf)
end

---Has Neovim read the file, which is what stops it warning of the change later.
---@param buf integer
local function reread(buf)
  local options = vim.bo[buf]
  local autoread, modeline = options.autoread, options.modeline
  options.autoread, options.modeline = true, false
  pcall(vim.cmd.checktime, { tostring(buf), mods = { silent = true } })
  options.modeline = modeline
  vim.api.nvim_buf_call(buf, function()
    vim.cmd('setlocal ' .. (autoread == nil and 'autoread<' or autoread and 'autoread' or 'noautoread'))
  end)
end

---Neovim's reload keeps line numbers, not places in the text. So the buffer is edited first, and the
---reload, which then changes nothing, is taken out of the way of `u`.
---@param buf integer
local function follow(buf)
  local options = vim.bo[buf]
  local plain = options.modifiable and not options.binary and vim.list_contains({ '', 'utf-8' }, options.fileencoding)
  local lines = plain and vim.fn.readfile(vim.api.nvim_buf_get_name(buf)) or nil
  if lines and not table.concat(lines):find('\n', 1, true) then -- readfile() gives NUL as a newline.
    splice.apply(buf, lines)
    options.modified = false
  end
  local step = vim.fn.undotree(buf).seq_cur
  reread(buf)
  if vim.fn.undotree(buf).seq_cur > step and vim.deep_equal(lines, vim.api.nvim_buf_get_lines(buf, 0, -1, false)) then
    vim.api.nvim_buf_call(buf, function()
      local view = vim.fn.winsaveview()
      vim.cmd('silent keepjumps undo')
      vim.fn.winrestview(view)
    end)
    options.modified = false
  end
  splice.seal(buf)
end

---@param buf integer
function M.refresh(buf)
  local now = stamp(buf)
  if vim.bo[buf].modified or now == vim.b[buf].hermes_stamp then
    return
  elseif now then
    follow(buf)
  elseif vim.bo[buf].modifiable then -- The file is gone. Its text stays one `u` away.
    splice.apply(buf, {})
    splice.seal(buf)
    vim.bo[buf].modified = false
  end
  vim.b[buf].hermes_stamp = now
end

return M
