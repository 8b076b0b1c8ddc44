// node test/run.mjs CODE-SERVER VSIX SCREENSHOTS: runs the scenarios, in order, against the packaged extension.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { CodeServer } from "./code-server.mjs";
import { scenarios } from "./scenarios.mjs";
import { launchBrowser, Workbench } from "./workbench.mjs";

const [program, vsix, screenshots] = process.argv.slice(2).map((file) => path.resolve(file));
const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "omplens-")));
const folder = path.join(home, "c++ rod"); // the client and the server may escape this differently
const server = new CodeServer(program, home);
let browser;
let passed = 0;

async function runAll() {
  fs.rmSync(screenshots, { recursive: true, force: true });
  fs.cpSync(new URL("workspace", import.meta.url), folder, { recursive: true });
  server.install(vsix);
  const address = await server.start();
  browser = await launchBrowser();
  const editor = await Workbench.open(browser, address, server.password, folder);
  for (const [name, scenario] of Object.entries(scenarios)) {
    const started = Date.now();
    try {
      await scenario(editor, { server, folder });
    } catch (error) {
      console.log(`FAIL  ${name}; those after it depend on it, and count as failed`);
      throw error;
    } finally {
      await editor.page.screenshot({ path: path.join(screenshots, `${name.replace(/\W+/g, "-")}.png`) });
    }
    console.log(`ok    ${name} (${((Date.now() - started) / 1000).toFixed(1)} s)`);
    passed++;
  }
}

const interrupted = new Promise((_, reject) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => reject(new Error(signal)));
  }
  setTimeout(() => reject(new Error("The tests took over 20 minutes.")), 20 * 60_000);
});
await Promise.race([runAll(), interrupted]).catch((error) => console.log(error.stack));
const failed = Object.keys(scenarios).length - passed;
await Promise.allSettled([browser?.close(), server.stop()]);
fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
console.log(`${passed} passed, ${failed} failed`);
process.exit(failed ? 1 : 0);
