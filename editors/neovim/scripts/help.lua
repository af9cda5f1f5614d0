-- Writes doc/ from the declarations. From editors/neovim: nvim --clean -l scripts/help.lua
vim.opt.runtimepath:prepend('.')
local config = require('hermes-acp.config')

local lines = { '*hermes-acp.txt*  Hermes Agent: chat, inline review and checkpoints', '' }
table.insert(lines, 'Start with :Hermes. If something is wrong, run `:checkhealth hermes-acp`.')

local function prose(text, indent)
  local line = indent
  for word in text:gmatch('%S+') do
    if #line + #word > 78 then
      lines[#lines + 1], line = line:sub(1, -2), indent
    end
    line = line .. word .. ' '
  end
  table.insert(lines, line:sub(1, -2))
end

local function heading(text, tag)
  table.insert(lines, text .. (' '):rep(math.max(2, 76 - #text - #tag)) .. '*' .. tag .. '*')
end

local function section(name, text)
  vim.list_extend(lines, { '', ('='):rep(78) })
  heading(name:upper(), 'hermes-acp-' .. name)
  prose(text, '')
end

local function entry(text, tag, help)
  table.insert(lines, '')
  heading(text, tag)
  prose(help, '    ')
end

section('commands', '*:Hermes* takes one of these. Each is also a map, such as `<Plug>(hermes-toggle)`.')
for _, command in ipairs(require('hermes-acp.commands')) do
  local usage = (':%sHermes %s %s'):format(command.range and '[range]' or '', command.name, command.usage or '')
  entry(usage, ':Hermes-' .. command.name, command.help)
end

section('options', "Give them to `require('hermes-acp').setup()`, which is optional.")
for _, option in ipairs(config.options) do
  entry(option.name .. ' = ' .. vim.inspect(option.default), 'hermes-acp-' .. option.name, option.help)
end

section('keys', "All are local to a buffer. Change one with `keys = { review = { accept = 'ga' } }`; `false` drops it.")
for group, keys in vim.spairs(config.keys) do
  vim.list_extend(lines, { '', group .. ' ~' })
  for _, key in ipairs(keys) do
    table.insert(lines, ('  %-17s%-15s %s'):format(key[1], key[2], key[3]))
  end
end

section('events', "These are |User| events. For a statusline, call `require('hermes-acp').statusline()`.")
for _, event in ipairs(require('hermes-acp.events').declared) do
  entry(event[1], event[1], event[2])
end

section('highlights', 'Each is linked unless you set it.')
for _, link in ipairs(require('hermes-acp.ui.highlights').links) do
  table.insert(lines, ('  %-20s%s'):format(link[1], link[2]))
end

vim.fn.writefile(vim.list_extend(lines, { '', 'vim:tw=78:ft=help:norl:' }), 'doc/hermes-acp.txt')
vim.cmd.helptags('doc')
