// What a user can do and see in VS Code. Every action waits for its effect.

import fs from "node:fs";
import path from "node:path";
import { chromium, errors } from "playwright-core";

/** How long anything may take on a slow, loaded machine. */
const patience = 120_000;

export function launchBrowser() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  if (!executablePath) {
    throw new Error("Install Chromium as chromium on PATH, or set CHROMIUM to its path.");
  }
  return chromium.launch({
    executablePath,
    timeout: patience,
    handleSIGINT: false,
    handleSIGTERM: false,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

export class Workbench {
  static async open(browser, address, password, folder) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 680 } });
    page.setDefaultTimeout(patience);
    await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
    await page.locator("input[type=password]").fill(password);
    await page.keyboard.press("Enter");
    await page.locator(".explorer-item").first().waitFor();
    return new Workbench(page);
  }

  constructor(page) {
    this.page = page;
    /** The first group of editors holds the source, and the second its views. */
    this.source = page.locator(".editor-group-container").nth(0);
    this.beside = page.locator(".editor-group-container").nth(1);
    this.squiggles = this.source.locator(".squiggly-error");
    this.picture = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    this.quickInput = page.locator(".quick-input-widget");
  }

  statusItem(text) {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  /** Repeats an attempt, each time with a longer time-out, since a menu closes if something takes the focus. */
  async retry(attempt) {
    for (let timeout = 5000; ; timeout *= 2) {
      try {
        return await attempt({ timeout });
      } catch (error) {
        if (!(error instanceof errors.TimeoutError) || 2 * timeout > patience) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }

  /** Types in the quick input, where ">" starts a command and ":" a line, and takes the row with that text. */
  async quickOpen(typed, row) {
    await this.retry(async (limit) => {
      await this.page.keyboard.press("F1");
      await this.quickInput.locator("input[type=text]").fill(typed, limit);
      await this.row(row).click(limit);
    });
    await this.page.mouse.move(0, 0); // or a tooltip opens where the row was
  }

  row(text) {
    return this.quickInput.locator(".monaco-list-row", { hasText: text }).first();
  }

  run(command) {
    return this.quickOpen(`>${command}`, command);
  }

  /** Opens a file with nothing beside it. */
  async openFile(name) {
    await this.page.keyboard.press("Escape");
    if (await this.beside.count()) {
      await this.source.locator(".tab.active").click();
      await this.run("View: Close Editors in Other Groups");
      await this.beside.waitFor({ state: "detached" });
    }
    await this.quickOpen(name.replaceAll(" ", ""), name);
    await this.source.locator(".tab.active", { hasText: name }).waitFor();
    await this.source.locator(".view-line").first().waitFor();
  }

  async goTo(line, column) {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.statusItem(`Ln ${line}, Col ${column}`).waitFor();
  }

  /** The lines of a group's editor that hold the text. */
  line(group, text) {
    return group.locator(".view-line", { hasText: text }).first();
  }

  /** Applies the first quick fix at the cursor, whose title must hold the text. */
  async quickFix(title) {
    const action = this.page.locator(".action-widget .monaco-list-row.action", { hasText: title }).first();
    await this.retry(async (limit) => {
      await this.page.keyboard.press("ControlOrMeta+Period");
      await action.and(this.page.locator(".focused")).waitFor(limit);
    });
    await this.page.keyboard.press("Enter");
  }
}
