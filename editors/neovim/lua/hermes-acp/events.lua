local M = {}

---The User events, for :help.
M.declared = {
  { 'HermesTurnStarted', 'A message was sent. Data: session.' },
  { 'HermesTurnFinished', 'The reply ended. Data: session, reason.' },
  { 'HermesQuestion', 'An approval or question is waiting. Data: session.' },
  { 'HermesReviewChanged', 'The pending hunks changed. Data: files, hunks, added, removed.' },
  { 'HermesRestored', 'A restore or redo ran. Data: session, complete.' },
}

---@param name string
---@param data table
function M.emit(name, data)
  -- By default this call would run the current buffer's modelines.
  vim.api.nvim_exec_autocmds('User', { pattern = name, data = data, modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

return M
