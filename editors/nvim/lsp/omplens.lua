---@type vim.lsp.Config
return {
  cmd = { 'omplens', 'serve' },
  filetypes = { 'c', 'cpp', 'fortran' },
  root_markers = { 'compile_commands.json', 'compile_flags.txt', '.omplens.toml', '.git' },
  commands = {
    ['omplens.showKernel'] = function(command, context)
      local place = command.arguments[1] --[[@as omplens.Place]]
      require('omplens.kernel').show_at(assert(vim.lsp.get_client_by_id(context.client_id)), place, 'mlir')
    end,
  },
}
