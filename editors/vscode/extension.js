// Starts `ruleplay lsp`, which does all the work but the colours.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["bgl", "baba", "format-war"];
const SETTING = "ruleplay.path";

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function start() {
  const command = vscode.workspace.getConfiguration().get(SETTING) || "ruleplay";
  const documentSelector = LANGUAGES.map((language) => ({ language }));
  const server = { command: String(command), args: ["lsp"] };
  client = new LanguageClient("ruleplay", "Ruleplay", server, { documentSelector });
  try {
    await client.start();
  } catch {
    void offerSetting();
  }
}

/** @returns {Promise<void>} */
async function offerSetting() {
  const message = `Ruleplay did not start. Install it, or give its full path as ${SETTING}.`;
  if (await vscode.window.showErrorMessage(message, "Open the setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  let started = start();
  const restart = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration(SETTING)) {
      started = started.then(deactivate).then(start, start);
    }
  });
  context.subscriptions.push(restart);
  return started;
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

module.exports = { activate, deactivate };
