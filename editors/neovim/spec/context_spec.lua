local Editor = require('spec.support.editor')

describe('context', function()
  local nvim
  before_each(function()
    nvim = Editor.start({
      files = { ['my%20dir/a b.go'] = 's := "😀 héllo wörld"\nsecond\n' },
      edit = 'my%20dir/a b.go',
    })
    nvim.model:script({ text = 'Seen.' })
  end)
  after_each(function()
    nvim:stop()
  end)

  it('PI-13 sends exactly the selected characters of the right file', function()
    nvim:command('xmap <F2> <Plug>(hermes-add)')
    nvim:keys('fhve<F2>')
    nvim:see([[@my%20dir/a\ b.go#L1:9-1:13]])
    nvim:keys('explain<C-s>')
    nvim:heard('my%20dir/a b.go#L1:9-1:13:\n```\nhéllo\n```')
  end)

  it('sends the unsaved buffer, diagnostics and the quickfix list', function()
    nvim:keys('Aunsaved<Esc>')
    nvim:lua([[
      vim.diagnostic.set(vim.api.nvim_create_namespace('spec'), 0, { { lnum = 1, col = 0, message = 'undefined: second' } })
      vim.fn.setqflist({ { filename = 'other.go', lnum = 7, col = 2, text = 'test failed' } })
    ]])
    for _, what in ipairs({ 'diagnostics', 'quickfix', 'buffer' }) do
      nvim:command('Hermes add ' .. what)
    end
    nvim:keys('and @nothing<C-s>')
    nvim:heard('wörld"unsaved')
    nvim:heard('a b.go:2:1: error: undefined: second')
    nvim:heard('other.go:7:2: test failed')
    nvim:heard('and @nothing')
  end)

  it('sends the git diff and an image', function()
    local git = 'git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first'
    assert.equal(0, vim.system({ 'sh', '-c', git }, { cwd = nvim.dir, env = nvim.env }):wait().code)
    nvim:keys('Goappended<Esc>:w<CR>')
    local png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
    nvim:write('dot.png', vim.base64.decode(png))
    nvim:command('Hermes add missing.png')
    nvim:told('There is no file')
    nvim:command('Hermes ask compare @nvim:diff with @dot.png')
    nvim:heard('+appended')
    nvim:heard('data:image/png;base64,' .. png)
  end)
end)
