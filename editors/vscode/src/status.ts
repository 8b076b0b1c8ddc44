// The status item, without which a file with no findings would look like one that was never analysed.

import * as vscode from "vscode";

import { isSource, Server } from "./server";

const looks = {
  busy: { icon: "sync~spin", tooltip: "omplens is analysing this file." },
  analysed: { icon: "check", tooltip: "The findings for this file are up to date." },
  failed: { icon: "error", tooltip: "omplens could not analyse this file." },
};

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "omplens";
  item.command = "omplens.showLog";
  const update = () => {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isSource(document)) {
      item.hide();
      return;
    }
    const { state, message } = server.statusOf(document.uri);
    const inPart = state === "analysed" && message;
    item.text = inPart ? "$(warning) omplens: analysed in part" : `$(${looks[state].icon}) omplens: ${state}`;
    item.tooltip = message || looks[state].tooltip;
    item.backgroundColor = state === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  };
  update();
  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidOpenTextDocument(update), // which a change of language fires too
  );
}
