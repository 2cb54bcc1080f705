// Starts `memcard lsp`, which decides for itself which files an agent reads.

const { promisify } = require("node:util");
const execFile = promisify(require("node:child_process").execFile);
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const SETTING = "memcard.path";
// By name, since VS Code gives skills and instruction files languages of their own.
const PATTERNS = ["**/*.{md,MD,mdc,mdx,markdown,txt,text,rst,adoc,asciidoc,org}", "**/.*rules"];

let client;

async function start() {
  const command = vscode.workspace.getConfiguration().get(SETTING);
  try {
    // Of a missing or old program, the client would say only that it has no connection.
    await execFile(command, ["help", "lsp"]);
  } catch (error) {
    const cause = error.code === "ENOENT" ? "it was not found" : error.stderr || error.message;
    complain(`Cannot start "${command} lsp": ${cause.split("\n")[0]}`);
    return;
  }
  const documentSelector = PATTERNS.map((pattern) => ({ scheme: "file", pattern }));
  client = new LanguageClient("memcard", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

async function complain(message) {
  if (await vscode.window.showErrorMessage(message, `Set ${SETTING}`)) {
    // Over SSH or in a container, the setting is on the other machine's page.
    const page = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
    await vscode.commands.executeCommand(`workbench.action.${page}`, { query: SETTING });
  }
}

exports.activate = (context) => {
  // The settings page saves while one types, so each restart waits for the one before.
  let started = start();
  const restart = () => stop().finally(start);
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(SETTING)) started = started.then(restart, restart);
    }),
  );
  return started;
};

exports.deactivate = stop;
