-- Runs the specs inside Neovim. From editors/neovim: HERMES_ACP=BINARY nvim --clean -l spec/run.lua spec
package.path = package.path .. ';' .. vim.fn.system({ 'lua5.1', '-e', 'io.write(package.path)' })
package.cpath = package.cpath .. ';' .. vim.fn.system({ 'lua5.1', '-e', 'io.write(package.cpath)' })
vim.opt.runtimepath:prepend(vim.fn.getcwd())
require('busted.runner')({ standalone = false })
