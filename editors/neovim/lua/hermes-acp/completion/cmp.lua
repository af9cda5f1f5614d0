-- A source for nvim-cmp.
local items = require('hermes-acp.completion.items')

local Source = {}

function Source.register()
  local cmp = require('cmp')
  cmp.register_source('hermes', Source)
  cmp.setup.filetype('hermes-input', { sources = { { name = 'hermes' }, { name = 'buffer' } } })
end

function Source:get_trigger_characters()
  return { '/', '@' }
end

function Source:get_keyword_pattern()
  return [[[/@]\%(\\ \|\S\)*]]
end

function Source:get_position_encoding_kind()
  return 'utf-8'
end

function Source:complete(_, callback)
  items.for_lsp(function(found)
    callback({ items = found, isIncomplete = true })
  end)
end

return Source
