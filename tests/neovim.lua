-- Drives `memcard lsp` from a headless Neovim. tests/lsp.rs makes the project, and runs this after the manual's set-up.

local function wait(what, is_done)
  assert(vim.wait(60000, is_done, 20), "timed out: " .. what)
  print("ok: " .. what)
end

local function diagnostic(buffer, code)
  return vim.iter(vim.diagnostic.get(buffer)):find(function(it) return it.code == code end)
end

local function underlined(it)
  return vim.api.nvim_buf_get_text(it.bufnr, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
end

local function act(line, title)
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  local is_taken = false
  local function is_first(action)
    local is_wanted = not is_taken and vim.startswith(action.title, title)
    is_taken = is_taken or is_wanted
    return is_wanted
  end
  vim.lsp.buf.code_action({ apply = true, filter = is_first })
end

local function run()
  vim.cmd.edit("CLAUDE.md")
  local main = vim.api.nvim_get_current_buf()
  assert(vim.bo.fileformat == "dos")
  wait("a wrong path is found", function() return diagnostic(main, "dead-path") end)
  assert(underlined(diagnostic(main, "dead-path")) == "src/Main.rs")
  act(3, "Fix dead-path")
  wait("its fix applies", function() return not diagnostic(main, "dead-path") end)
  assert(vim.fn.getline(3) == "Edit 🚀 é `src/main.rs` first.")

  vim.fn.search("main.rs")
  vim.lsp.buf.definition()
  wait("a path leads to its file", function() return vim.fn.expand("%:t") == "main.rs" end)
  vim.cmd.buffer(main)
  vim.api.nvim_win_set_cursor(0, { 1, 2 })
  vim.lsp.buf.definition()
  wait("an import leads to its file", function() return vim.fn.expand("%:t") == "more.md" end)
  local more = vim.api.nvim_get_current_buf()

  vim.cmd.buffer(main)
  vim.api.nvim_feedkeys(vim.keycode("Go<CR>This is 🚀. Deploy without approval.<Esc>"), "x", false)
  wait("typing shows a conflict in both files", function()
    return diagnostic(main, "conflict") and diagnostic(more, "conflict")
  end)
  local conflict = diagnostic(main, "conflict")
  assert(underlined(conflict) == "Deploy without approval.")
  assert(conflict.user_data.lsp.relatedInformation[1].location.uri == vim.uri_from_bufnr(more))
  wait("the line has its gate", function()
    return vim.iter(vim.lsp.inlay_hint.get({ bufnr = main })):any(function(it)
      return it.inlay_hint.label == "BLOCK" and it.inlay_hint.position.line == 4
    end)
  end)
  vim.lsp.buf.hover()
  wait("hover opens", function() return vim.b[main].lsp_floating_preview end)
  local shown = vim.api.nvim_buf_get_lines(vim.fn.winbufnr(vim.b[main].lsp_floating_preview), 0, -1, false)
  print(table.concat(shown, "\n"))
  assert(shown[2]:find("Gate: ` BLOCK, grants", 1, true))

  act(5, "Dismiss conflict")
  wait("a dismissal clears both files", function()
    return not diagnostic(main, "conflict") and not diagnostic(more, "conflict")
  end)
  assert(diagnostic(main, "unguarded-grant"))
  act(5, "Reword")
  wait("a rewording guards the grant", function() return not diagnostic(main, "unguarded-grant") end)
  print(vim.fn.getline(5))

  vim.cmd.edit("README.md")
  wait("the server is given a README", function() return vim.lsp.get_clients({ bufnr = 0 })[1] end)
  local answers = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"), 60000)
  assert(not select(2, next(answers)).result and #vim.diagnostic.get(0) == 0)
end

local has_passed, why = xpcall(run, debug.traceback)
print(has_passed and "all passed" or why)
vim.cmd(has_passed and "qall!" or "cquit!")
