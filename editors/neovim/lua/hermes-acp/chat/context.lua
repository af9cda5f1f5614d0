-- What a mention stands for. Context is text in the input, so deleting a mention drops it.
local buffers = require('hermes-acp.editor.buffers')
local format = require('hermes-acp.ui.format')
local mentions = require('hermes-acp.chat.mentions')
local task = require('hermes-acp.task')

local M = {}

local IMAGES = { png = 'image/png', jpg = 'image/jpeg', jpeg = 'image/jpeg', gif = 'image/gif', webp = 'image/webp' }
local MOST_IMAGE_BYTES = 20 * 2 ^ 20
---A larger buffer is only named, and the model reads what it needs.
local MOST_BUFFER_BYTES = 100 * 2 ^ 10
local MOST_ITEMS = 300

---@param session hermes.Session
---@param items table[] as in a quickfix list
---@return string
local function locations(session, items)
  local lines = {}
  for _, item in ipairs(vim.list_slice(items, 1, MOST_ITEMS)) do
    local path = item.bufnr > 0 and format.path(vim.api.nvim_buf_get_name(item.bufnr), session.cwd)
    local place = path and ('%s:%d:%d: '):format(path, item.lnum, item.col) or ''
    table.insert(lines, place .. (({ E = 'error: ', W = 'warning: ' })[item.type] or '') .. item.text)
  end
  lines[#lines + 1] = #items > MOST_ITEMS and ('(and %d more)'):format(#items - MOST_ITEMS) or nil
  return table.concat(lines, '\n')
end

---Context that is no file, read when the message is sent.
---@type table<string, { help: string, read: async fun(session: hermes.Session): string }>
M.sources = {
  diagnostics = {
    help = 'Errors and warnings in the open files',
    read = function(session)
      return locations(session, vim.diagnostic.toqflist(vim.diagnostic.get(nil, { severity = { min = 2 } })))
    end,
  },
  quickfix = {
    help = 'The quickfix list',
    read = function(session)
      return locations(session, vim.fn.getqflist())
    end,
  },
  diff = {
    help = 'Uncommitted changes',
    read = function(session)
      return session:call('_hermes/git/diff').diff
    end,
  },
}

---@param uri string
---@param text string
---@return table
local function embed(uri, text)
  return { type = 'resource', resource = { uri = uri, text = text } }
end

---@param range [integer, integer]
---@return string[] lines
---@return string place
local function selected(range)
  local from, to, mode = vim.fn.getpos("'<"), vim.fn.getpos("'>"), vim.fn.visualmode()
  if from[2] == range[1] and to[2] == range[2] and mode ~= 'V' and mode ~= '' then
    local function column(position)
      return vim.fn.strchars(vim.fn.getline(position[2]):sub(1, position[3] - 1)) + 1
    end
    return vim.fn.getregion(from, to, { type = mode }),
      ('L%d:%d-%d:%d'):format(from[2], column(from), to[2], column(to))
  end
  local place = range[1] == range[2] and 'L' .. range[1] or ('L%d-%d'):format(range[1], range[2])
  return vim.api.nvim_buf_get_lines(0, range[1] - 1, range[2], false), place
end

---@param session hermes.Session
---@param buf integer
---@param range? [integer, integer]
---@return string name
local function name_buffer(session, buf, range)
  local path = vim.api.nvim_buf_get_name(buf)
  local is_file = path ~= '' and vim.bo[buf].buftype == ''
  local name = is_file and format.path(path, session.cwd) or 'nvim:buffer-' .. buf
  local uri = is_file and vim.uri_from_fname(path) or name
  if range then
    local lines, place = selected(range)
    name = name .. '#' .. place
    session.selections[name] = embed(uri .. '#' .. place, table.concat(lines, '\n'))
  elseif not is_file then
    session.selections[name] = embed(uri, buffers.text(buf))
  end
  return name
end

---Returns the mention for the arguments of :Hermes add.
---@param session hermes.Session
---@param call hermes.Call
---@return string
function M.mention(session, call)
  if M.sources[call.text] then
    return mentions.write('nvim:' .. call.text)
  elseif call.text == '' or call.text == 'buffer' then
    local from_panel = not call.range and vim.startswith(vim.bo.filetype, 'hermes-')
    local win = from_panel and require('hermes-acp.editor.windows').find() or 0
    return mentions.write(name_buffer(session, vim.api.nvim_win_get_buf(win), call.range))
  end
  local path = mentions.absolute((call.text:gsub('\\ ', ' ')), vim.fn.getcwd())
  if not vim.uv.fs_stat(path) then
    task.fail(('There is no file %s.'):format(path))
  end
  return mentions.write(format.path(path, session.cwd))
end

---@param lead string
---@return string[]
function M.complete(_, lead)
  return vim.list_extend({ 'buffer', 'diagnostics', 'quickfix', 'diff' }, vim.fn.getcompletion(lead, 'file'))
end

---@param path string
---@param mime string
---@return table
local function image(path, mime)
  if vim.fn.getfsize(path) > MOST_IMAGE_BYTES then
    task.fail(('%s is over 20 MB. Attach a smaller image.'):format(path))
  end
  local file = assert(io.open(path, 'rb'))
  local data = file:read('*a')
  file:close()
  return { type = 'image', mimeType = mime, data = vim.base64.encode(data) }
end

---@async
---@param session hermes.Session
---@param name string
---@return table[]? blocks nothing if it names nothing, as in "@decorator"
local function resolve(session, name)
  local source = M.sources[name:match('^nvim:(.*)')]
  if source then
    local text = source.read(session)
    return { embed(name, text ~= '' and text or '(none)') }
  elseif session.selections[name] then
    return { session.selections[name] }
  end
  local path = mentions.absolute(name, session.cwd)
  local buf, mime = buffers.find(path), IMAGES[name:lower():match('%.(%w+)$')]
  local link = { type = 'resource_link', uri = vim.uri_from_fname(path), name = name }
  if mime and vim.fn.filereadable(path) == 1 then
    return { link, image(path, mime) }
  elseif buf and vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) <= MOST_BUFFER_BYTES then
    return { embed(link.uri, buffers.text(buf)) }
  end
  return vim.uv.fs_stat(path) and { link } or nil
end

---Turns a message into ACP's content blocks.
---@async
---@param session hermes.Session
---@param text string
---@return table[]
function M.blocks(session, text)
  local blocks, at = {}, 1
  local function add_text(last)
    blocks[#blocks + 1] = last >= at and { type = 'text', text = text:sub(at, last) } or nil
  end
  for _, mention in ipairs(mentions.find(text)) do
    local resolved = resolve(session, mention.name)
    if resolved then
      add_text(mention.first - 1)
      vim.list_extend(blocks, resolved)
      at = mention.last + 1
    end
  end
  add_text(#text)
  return blocks
end

return M
