-- The language servers' errors, for the model.
local buffers = require('hermes-acp.editor.buffers')
local reload = require('hermes-acp.editor.reload')
local task = require('hermes-acp.task')

local M = {}

local LONGEST_WAIT_MS = 1500
---Some servers clear their errors first, and publish the new ones a moment later.
local SETTLE_MS = 150

---@param buf integer
---@return boolean
local function covered(buf)
  return vim.lsp.get_clients({ bufnr = buf })[1] ~= nil
end

---A language server sees only loaded buffers, so a file is loaded if one runs for its kind.
---@param path string
---@return integer?
local function load_for_server(path)
  local filetype = vim.filetype.match({ filename = path })
  for _, client in ipairs(vim.uv.fs_stat(path) and vim.lsp.get_clients() or {}) do
    for buf in pairs(client.attached_buffers) do
      if vim.bo[buf].filetype == filetype then
        return buffers.load(path)
      end
    end
  end
end

---@async
---@param awaited table<integer, true> buffers
local function await_reports(awaited)
  local listener
  task.await(function(done)
    vim.defer_fn(done, LONGEST_WAIT_MS)
    listener = vim.api.nvim_create_autocmd('DiagnosticChanged', {
      callback = function(event)
        awaited[event.buf] = nil
        if not next(awaited) then
          vim.defer_fn(done, SETTLE_MS)
        end
      end,
    })
  end)
  vim.api.nvim_del_autocmd(listener)
end

---@async
---@param paths string[]
---@param wait? boolean
---@return table[]
function M.errors(paths, wait)
  local open, awaited = {}, {}
  for _, path in ipairs(paths) do
    local found = buffers.find(path)
    local buf = found or package.loaded['vim.lsp'] and load_for_server(path)
    if buf then
      reload.refresh(buf)
      open[path] = buf
      -- A file that was just loaded is waited for too, or its old errors would pass for new ones.
      awaited[buf] = (not found or wait and package.loaded['vim.lsp'] and covered(buf)) or nil
    end
  end
  if next(awaited) then
    await_reports(awaited)
  end
  local errors = {}
  for path, buf in pairs(open) do
    local loaded = vim.api.nvim_buf_is_loaded(buf) and package.loaded['vim.diagnostic']
    for _, each in ipairs(loaded and vim.diagnostic.get(buf, { severity = vim.diagnostic.severity.ERROR }) or {}) do
      table.insert(errors, { path = path, line = each.lnum + 1, message = each.message, source = each.source })
    end
  end
  return errors
end

return M
