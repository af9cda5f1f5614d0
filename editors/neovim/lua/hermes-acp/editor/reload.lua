-- Brings an unmodified buffer up to date with its file.
local splice = require('hermes-acp.editor.splice')

local M = {}

local MISSING = 'missing'
---A larger file is left to Neovim's own reload.
local MOST_BYTES = 4 * 2 ^ 20

---@param buf integer
---@return string
local function stamp(buf)
  local stat = vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf))
  if not stat or stat.type ~= 'file' then
    return MISSING
  end
  return table.concat({ stat.ino, stat.size, stat.mode, stat.mtime.sec, stat.mtime.nsec }, ' ')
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
  vim.api.nvim_buf_call(buf, function()
    -- For a file that has appeared, :checktime would stop the user with a question.
    local appeared = vim.b[buf].hermes_stamp == MISSING
    pcall(vim.api.nvim_command, appeared and 'silent keepalt keepjumps edit!' or 'silent checktime ' .. buf)
    options.modeline = modeline
    vim.cmd('setlocal ' .. (autoread == nil and 'autoread<' or autoread and 'autoread' or 'noautoread'))
  end)
end

---Neovim's reload keeps line numbers, not places in the text. So the buffer is edited first, and the
---reload, which then changes nothing, is taken out of the way of `u`.
---@param buf integer
local function follow(buf)
  local options = vim.bo[buf]
  local path = vim.api.nvim_buf_get_name(buf)
  local editable = options.modifiable and not options.readonly and vim.fn.getfsize(path) <= MOST_BYTES
  local plain = editable and not options.binary and vim.list_contains({ '', 'utf-8' }, options.fileencoding)
  local lines = plain and vim.fn.filereadable(path) == 1 and vim.fn.readfile(path) or nil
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
  elseif now ~= MISSING then
    follow(buf)
  elseif vim.b[buf].hermes_stamp and vim.bo[buf].modifiable then -- The file is gone. Its text stays one `u` away.
    splice.apply(buf, {})
    splice.seal(buf)
    vim.bo[buf].modified = false
  end
  vim.b[buf].hermes_stamp = now
end

return M
