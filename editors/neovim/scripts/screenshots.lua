-- Takes the manual's pictures. From editors/neovim: HERMES_ACP=BINARY xvfb-run nvim --clean -l scripts/screenshots.lua
local Editor = require('spec.support.editor')
local Model = require('spec.support.model')

local CART = [[
local M = {}

function M.total(items)
  local sum = 0
  for _, item in ipairs(items) do
    sum = sum + item.price
  end
  return sum
end

function M.label(cents)
  return ('$%d'):format(cents / 100)
end

return M
]]

local nvim = Editor.prepare({ files = { ['cart.lua'] = CART }, edit = 'cart.lua' })
local socket = nvim.root .. '/socket'
local cmd =
  { 'xterm', '-title', 'shot', '-fa', 'DejaVu Sans Mono', '-fs', '10', '-geometry', '132x32', '-b', '0', '-e' }
vim.list_extend(
  cmd,
  { vim.v.progpath, '--clean', '-n', '--listen', socket, '--cmd', 'set termguicolors background=dark' }
)
nvim.env.DISPLAY, nvim.env.XAUTHORITY, nvim.model.title = vim.env.DISPLAY, vim.env.XAUTHORITY, 'Fix the cart total'
local terminal = vim.system(cmd, { cwd = nvim.dir, env = nvim.env, clear_env = true })
assert(vim.wait(30000, function()
  return vim.uv.fs_stat(socket) ~= nil
end))
nvim.channel = vim.fn.sockconnect('pipe', socket, { rpc = true })
nvim:configure()

local function shoot(name, text)
  nvim:see(text)
  nvim:command('echo')
  vim.wait(500)
  vim
    .system({ 'import', '-window', 'shot', '-colors', '128', ('PNG8:../../docs/images/neovim-%s.png'):format(name) })
    :wait()
end

nvim:command('set number signcolumn=yes')
nvim.model:script({ thought = 'The loop adds each price once.', tool = 'read_file', args = { path = 'cart.lua' } })
local edit = Model.patch('cart.lua', 'item.price', 'item.price * item.count')
edit.text = 'Two faults:\n\n- `total` ignores the **quantity**\n- `label` drops the cents'
nvim.model:script(edit, Model.patch('cart.lua', '$%d', '$%.2f'), { text = 'Both are fixed.' })
nvim:say('Why is the total wrong in @cart.lua?')
nvim:decide('')
shoot('chat', 'y allow')
nvim:keys('1')
nvim:see('Both are fixed.')
nvim:keys(':Hermes next<CR>')
shoot('review', 'accept')
nvim.model:script(
  Model.write('cart_spec.lua', "local cart = require('cart')\nassert(cart.label(250) == '$2.50')\n"),
  { text = 'Added.' }
)
nvim:command('Hermes ask Add a test')
nvim:see('Added.')
nvim:keys(':Hermes timeline<CR>')
nvim:see('cart_spec.lua +2')
nvim:keys('5G')
shoot('timeline', 'item.count')
terminal:kill('sigterm')
vim.fn.delete(nvim.root, 'rf')
