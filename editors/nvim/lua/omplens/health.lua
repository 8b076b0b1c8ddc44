local M = {}

local patience = 60000 -- milliseconds

---@class omplens.Probe
---@field language string
---@field file string
---@field lines string[]

---@type omplens.Probe[]
local probes = {
  { language = 'C and C++', file = 'probe.c', lines = { 'void probe(int *x) {', '#pragma omp target map(from: x[0:1])', '  x[0] = 1;', '}' } },
  {
    language = 'Fortran',
    file = 'probe.f90',
    lines = { 'subroutine probe(x)', 'integer :: x', '!$omp target map(from: x)', 'x = 1', '!$omp end target', 'end' },
  },
}

--- Has the server outline one kernel, with the compiler that the editor's session would use.
---@param program string
---@param settings table<string, any>
---@param probe omplens.Probe
---@return vim.SystemCompleted
local function try(program, settings, probe)
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder)
  vim.fn.writefile(probe.lines, vim.fs.joinpath(folder, probe.file))
  local env = { OMPLENS_CLANG = settings.clang, OMPLENS_FLANG = settings.flang }
  local done = vim.system({ program, 'outline', probe.file }, { cwd = folder, env = env, text = true }):wait(patience)
  vim.fn.delete(folder, 'rf')
  return done
end

---@param program string
---@param settings table<string, any>
local function check_compilers(program, settings)
  for _, probe in ipairs(probes) do
    local done = try(program, settings, probe)
    if done.code == 0 then
      vim.health.ok(probe.language .. ' can be analysed')
    else
      vim.health.warn(probe.language .. ' cannot be analysed', vim.trim(done.stdout .. done.stderr))
    end
  end
end

function M.check()
  vim.health.start('omplens')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or newer is needed')
  end
  local config = assert(vim.lsp.config.omplens)
  if vim.lsp.is_enabled('omplens') then
    vim.health.ok('the server is enabled')
  else
    vim.health.warn('the server is not enabled', "Add vim.lsp.enable('omplens') to init.lua.")
  end
  local command = config.cmd
  if type(command) ~= 'table' then
    return vim.health.info('cmd is a function, so the server was not tried')
  end
  local program = vim.fn.exepath(command[1])
  if program == '' then
    return vim.health.error(command[1] .. ' was not found', 'Put it on PATH, or set cmd: see :help omplens-settings')
  end
  program = vim.fs.abspath(program)
  local version = vim.system({ program, '--version' }, { text = true }):wait(patience)
  if version.code ~= 0 then
    return vim.health.error(program .. ' does not run', version.stderr)
  end
  vim.health.ok(('%s (%s)'):format(vim.trim(version.stdout), program))
  check_compilers(program, config.init_options or {})
end

return M
