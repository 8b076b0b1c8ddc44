// The panel that holds the picture of a variable's life, and keeps it in step with the text.

import * as vscode from "vscode";

import { render, revealCommand } from "./picture";
import { Life, lifeRequest } from "./protocol";
import { isSource, placeOf, Server } from "./server";

/** The map item whose data is drawn. */
interface Subject {
  document: vscode.TextDocument;
  offset: number;
  column?: vscode.ViewColumn;
  life: Life;
}

export class LifePanel {
  private panel?: vscode.WebviewPanel;
  private subject?: Subject;

  constructor(
    private readonly server: Server,
    private readonly media: vscode.Uri,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.commands.registerCommand(revealCommand, (index: number) => this.reveal(index)),
      vscode.workspace.onDidChangeTextDocument((event) => this.follow(event)),
      this.server.onDidChange(() => this.refresh().catch((error: unknown) => this.server.log.appendLine(String(error)))),
      { dispose: () => void this.panel?.dispose() },
    );
  }

  /** Draws the life of the map item at the cursor. */
  async show(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor || !isSource(editor.document)) {
      return;
    }
    const { document, selection, viewColumn } = editor;
    const life = await this.server.request(lifeRequest, placeOf(document, selection.start));
    if (!life) {
      void vscode.window.showInformationMessage("No mapped data is known here. Put the cursor on an item of a map clause.");
      return;
    }
    this.subject = { document, offset: document.offsetAt(selection.start), column: viewColumn, life };
    this.panel ??= this.createPanel();
    this.panel.reveal(undefined, true);
    this.draw(false);
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "omplens.life",
      "Life",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableCommandUris: [revealCommand], localResourceRoots: [this.media] },
    );
    panel.onDidDispose(() => (this.panel = this.subject = undefined));
    return panel;
  }

  private draw(outdated: boolean): void {
    if (this.panel && this.subject) {
      const { webview } = this.panel;
      const { life } = this.subject;
      const stylesheet = webview.asWebviewUri(vscode.Uri.joinPath(this.media, "life.css")).toString();
      this.panel.title = `Life of ${life.name}`;
      webview.html = render({ life, outdated, stylesheet, cspSource: webview.cspSource });
    }
  }

  /** Moves the subject with the text. One inside a replaced range keeps its distance from the end. */
  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const subject = this.subject;
    if (subject?.document !== document) {
      return;
    }
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      if (rangeOffset <= subject.offset) {
        subject.offset = Math.max(rangeOffset, subject.offset + text.length - rangeLength);
      }
    }
  }

  private async refresh(): Promise<void> {
    const subject = this.subject;
    if (!subject) {
      return;
    }
    const { document, offset } = subject;
    const { state } = this.server.statusOf(document.uri);
    if (state === "busy") {
      return;
    }
    const place = placeOf(document, document.positionAt(offset));
    const life = state === "analysed" ? await this.server.request(lifeRequest, place) : null;
    if (this.subject === subject) {
      subject.life = life ?? subject.life;
      this.draw(!life);
    }
  }

  private async reveal(index: number): Promise<void> {
    const location = this.subject?.life.events[index]?.location;
    if (location) {
      const { start, end } = location.range;
      await vscode.window.showTextDocument(vscode.Uri.parse(location.uri), {
        viewColumn: this.subject?.column,
        selection: new vscode.Range(start.line, start.character, end.line, end.character),
      });
    }
  }
}
