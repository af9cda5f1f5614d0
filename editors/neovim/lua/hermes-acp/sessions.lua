-- The sessions that are open in this Neovim.
local Session = require('hermes-acp.session')

local M = {}

---@type hermes.Session[]
M.all = {}
---@type hermes.Session? the one that the panel shows and commands act on
M.active = nil

---@param id? string
---@return hermes.Session?
function M.find(id)
  for _, session in ipairs(M.all) do
    if id and session.id == id then
      return session
    end
  end
end

---@param cwd? string
---@param id? string
---@return hermes.Session
function M.add(cwd, id)
  local session = Session.new(cwd or vim.fn.getcwd(), id)
  table.insert(M.all, session)
  return session
end

---@return hermes.Session
function M.current()
  M.active = M.active or M.add()
  return M.active
end

---Forgets a session, and wipes its buffers.
---@param session hermes.Session
function M.remove(session)
  local others = vim.tbl_filter(function(each)
    return each ~= session
  end, M.all)
  if #others == #M.all then
    return
  end
  M.all, session.queue = others, {}
  require('hermes-acp.chat.questions').withdraw(session)
  if session:is_open() then
    require('hermes-acp.server').connection:request('session/close', { sessionId = session.id }, function() end)
  end
  if M.active == session then
    require('hermes-acp.chat.panel').close()
    M.active = others[#others]
    require('hermes-acp.review.pending').refresh()
  end
  for _, buf in ipairs({ session.transcript.buf, session.input }) do
    if vim.api.nvim_buf_is_valid(buf) then
      vim.api.nvim_buf_delete(buf, { force = true })
    end
  end
end

return M
