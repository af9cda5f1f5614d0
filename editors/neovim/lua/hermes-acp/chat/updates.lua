-- Applies what the server says of a session.
local Markdown = require('hermes-acp.ui.markdown')
local input = require('hermes-acp.chat.input')

local M = {}

---@param content table
---@return string
local function text_of(content)
  return content.text or (' [%s]'):format(content.type)
end

---@param kind 'answer'|'thought'
local function stream(kind)
  ---@param session hermes.Session
  return function(session, update)
    local transcript = session.transcript
    local block = transcript:last()
    if not (block and block.kind == kind and block.turn == transcript.turn) then
      block = transcript:add({ kind = kind, markdown = Markdown.new() })
    end
    block.markdown:append(text_of(update.content))
    transcript:touch(block)
  end
end

---@type table<string, fun(session: hermes.Session, update: table)>
local handlers = { agent_message_chunk = stream('answer'), agent_thought_chunk = stream('thought') }

function handlers.user_message_chunk(session, update)
  local transcript = session.transcript
  local block = transcript:last()
  if not (block and block.kind == 'user' and update.messageId and block.turn.id == update.messageId) then
    transcript.turn = { id = update.messageId }
    block = transcript:add({ kind = 'user', text = '' })
  end
  block.text = block.text .. text_of(update.content)
  transcript:touch(block)
end

function handlers.tool_call(session, update)
  local transcript, id = session.transcript, update.toolCallId
  local block = transcript.calls[id] or transcript:add({ kind = 'tool', call = {} })
  block.call = vim.tbl_extend('force', block.call, update)
  local over = block.call.status == 'completed' or block.call.status == 'failed'
  transcript.calls[id] = not over and block or nil
  transcript:touch(block)
  if over and session.started then
    require('hermes-acp.editor.watch').changed()
  end
end

function handlers.tool_call_update(session, update)
  if session.transcript.calls[update.toolCallId] then
    handlers.tool_call(session, update)
  end
end

function handlers.notice(session, update)
  -- A notice is plain text.
  local text = table.concat({ update.title, update.description }, '\n'):gsub('[\\*[]', '\\%0')
  session.transcript:notice(update.severity, text)
end

function handlers.plan(session, update)
  session.plan = update.entries or {}
  session:changed()
end

function handlers.usage_update(session, update)
  session.usage = update
  session:changed()
end

function handlers.session_info_update(session, update)
  session.title = update.title
  session:changed()
end

function handlers.available_commands_update(session, update)
  session.commands = update.availableCommands or {}
end

function handlers.config_option_update(session, update)
  session:set_options(update.configOptions)
end

---@param session hermes.Session
---@param params table
function M.apply(session, params)
  local handler = handlers[params.update.sessionUpdate]
  if handler then
    handler(session, params.update)
  end
end

---@param session hermes.Session
---@param params table
function M.turn_started(session, params)
  local transcript = session.transcript
  transcript.turn = transcript.turn or {}
  transcript.turn.id = params.turnId
end

---@param session hermes.Session
---@param params table
function M.rewound(session, params)
  local gone, oldest = {}, nil
  for _, id in ipairs(params.turnIds or {}) do
    gone[id] = true
  end
  local transcript = session.transcript
  transcript:remove(function(block)
    local leaves = block.turn and gone[block.turn.id]
    oldest = oldest or leaves and not block.gone and block.turn or nil
    return leaves
  end)
  if transcript.turn and gone[transcript.turn.id] then
    transcript.turn = nil
  end
  if (params.prompt or '') ~= '' then
    input.give_back(session, oldest and oldest.typed or params.prompt)
  end
end

return M
