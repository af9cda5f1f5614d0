-- Measures start-up and stalls. From editors/neovim: HERMES_ACP=BINARY nvim --clean -l scripts/measure.lua
local Editor = require('spec.support.editor')
local Model = require('spec.support.model')

-- The longest gap between two runs of a 1 ms timer that also redraws, by CPU time and by the clock.
local PROBE = [[
  _G.worst = { 0, 0 }
  local cpu, wall = os.clock(), vim.uv.hrtime()
  _G.probe = vim.fn.timer_start(1, function()
    vim.cmd.redraw()
    worst = { math.max(worst[1], (os.clock() - cpu) * 1e3), math.max(worst[2], (vim.uv.hrtime() - wall) / 1e6) }
    cpu, wall = os.clock(), vim.uv.hrtime()
  end, { ['repeat'] = -1 })
]]

local function numbered(pattern, count)
  local parts = {}
  for index = 1, count do
    parts[index] = pattern:format(index)
  end
  return table.concat(parts)
end

local nvim =
  Editor.start({ mode = 'accept_edits', files = { ['a.txt'] = numbered('old value %d\n-\n-\n', 500) }, edit = 'a.txt' })

local function measure(name, work)
  nvim:lua(PROBE)
  work()
  vim.wait(300)
  io.write(('%s: %.1f ms CPU, %.1f ms clock\n'):format(name, unpack(nvim:lua('vim.fn.timer_stop(probe) return worst'))))
end

local function play(text, ...)
  nvim.model:script(...)
  nvim:command('Hermes ask ' .. text)
  nvim:idle()
end

local starts = {}
for index = 1, 11 do
  local log = nvim.root .. '/start' .. index
  vim.system({ vim.v.progpath, '--clean', '--headless', '--cmd', 'set rtp^=.', '--startuptime', log, '+q' }):wait()
  starts[index] =
    tonumber(table.concat(vim.fn.readfile(log), '\n'):match('(%S+) +%S+: sourcing %S*plugin/hermes%-acp.lua'))
end
table.sort(starts)
io.write(('start-up: %.2f ms\n'):format(starts[6]))

nvim:turn('hello')
measure('500 hunks', function()
  play('edit', Model.write('a.txt', numbered('new value %d\n-\n-\n', 500)), { text = 'Done.' })
  nvim:await_lua('return #vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, {}) >= 2000')
  nvim:keys('Omine<Esc>')
  vim.wait(500)
end)
measure('20,000 chunks', function()
  play('stream', { text = vim.split(numbered('A |**bold**| word| and| `code`| in| line| number| %d|\n|', 2000), '|') })
end)
measure('20,000 chunks of code', function()
  local source = numbered('local| value| =| call|(|%d|,| "text"|)|\n|', 2000)
  play('code', { text = vim.split('```lua\n|' .. source .. '```', '|') })
end)
nvim:command('Hermes new')
for index = 1, 500 do
  nvim.model:script({ text = 'An answer with `code`.\n\n- one\n- two' })
  nvim:command('Hermes ask question ' .. index)
end
nvim:idle()
measure('1,000 messages', function()
  nvim:command('Hermes restart')
  play('more', { text = 'The end.' })
  nvim:await_lua([[return #require('hermes-acp.sessions').active.transcript.blocks > 1000]])
end)
nvim:stop()
