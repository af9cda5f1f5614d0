-- A source for blink.cmp.
local items = require('hermes-acp.completion.items')

local Source = {}

function Source.register()
  local blink = require('blink.cmp')
  -- It refuses a provider that the user has declared already.
  pcall(
    blink.add_source_provider,
    'hermes',
    { name = 'Hermes', module = 'hermes-acp.completion.blink', score_offset = 100 }
  )
  blink.add_filetype_source('hermes-input', 'hermes')
end

function Source.new()
  return setmetatable({}, { __index = Source })
end

function Source:enabled()
  return vim.bo.filetype == 'hermes-input'
end

function Source:get_trigger_characters()
  return { '/', '@' }
end

function Source:get_completions(_, callback)
  items.for_lsp(function(found)
    callback({ items = found, is_incomplete_forward = true, is_incomplete_backward = true })
  end)
end

return Source
