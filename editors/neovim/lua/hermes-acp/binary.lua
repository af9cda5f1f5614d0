-- Finds the server, and checks that it is ours.
local config = require('hermes-acp.config')

local M = {}

local source = vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2))
local repository = vim.fn.fnamemodify(vim.uv.fs_realpath(source) or source, ':h:h:h:h:h')

M.ADVICE = ('Run `go build ./cmd/hermes-acp` in %s, or set `cmd` in setup().'):format(repository)

---@return string[]? cmd
---@return string? problem
function M.find()
  local cmd = config.get('cmd')
  local candidates = cmd[1] and { cmd[1] } or { vim.fs.joinpath(repository, 'hermes-acp'), 'hermes-acp' }
  for _, candidate in ipairs(candidates) do
    local path = vim.fn.exepath(candidate)
    if path ~= '' then
      return { path, unpack(cmd, 2) }
    end
  end
  return nil, ('`%s` was not found. %s'):format(candidates[#candidates], M.ADVICE)
end

---Upstream's Python program has the same file name, but lacks checkpoints and review.
---@param hello? table the reply to initialize
---@return boolean
function M.is_ours(hello)
  return type(hello) == 'table' and vim.tbl_get(hello, 'agentInfo', 'name') == 'hermes-acp-go'
end

return M
