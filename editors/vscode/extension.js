// Starts `mochic lsp`, and starts it again when its setting changes.
"use strict";

const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

function program() {
  const named = vscode.workspace.getConfiguration("mochi").get("server") || "mochic";
  const folder = vscode.workspace.isTrusted && vscode.workspace.workspaceFolders?.[0];
  return folder && named.includes("/") ? path.resolve(folder.uri.fsPath, named) : named;
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

async function restart() {
  await stop();
  // Not in the opened folder, whose files could decide which Python a version manager runs.
  const server = { command: program(), args: ["lsp"], options: { cwd: os.homedir() } };
  client = new LanguageClient("mochi", "Mochi", server, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "mochi" })),
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Cannot run \`${server.command} lsp\`. Install the pants-mochi wheel, or run \`pants mochi-lsp\` ` +
        "and put the path that it prints in the setting mochi.server.",
    );
  }
}

async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("mochi.restartServer", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("mochi.server") && restart()),
  );
  await restart();
}

module.exports = { activate, deactivate: stop };
