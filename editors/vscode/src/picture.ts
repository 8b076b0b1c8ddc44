// The picture of a variable's life, as a page with no script. Time runs down, between a host lane and a device lane.

import { posix } from "node:path";

import type { Life, LifeEvent } from "./protocol";

/** The one command that the page may run. Its argument is an event's index. */
export const revealCommand = "omplens.revealStep";

export interface Page {
  life: Life;
  /** Whether the life is of an earlier text. */
  outdated: boolean;
  stylesheet: string;
  /** The origin of the stylesheet, which is all that the page may load. */
  cspSource: string;
}

export function render({ life, outdated, stylesheet, cspSource }: Page): string {
  const steps = life.events.map((event, i) => (looksLike(event, life.events[i - 1]) ? "" : step(event, i)));
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${cspSource}">
<link rel="stylesheet" href="${escape(stylesheet)}">
</head>
<body>
<h1>The life of <code>${escape(life.name)}</code></h1>
${outdated ? '<p class="outdated">The file has changed since this was drawn.</p>' : ""}
<div class="lanes" aria-hidden="true"><span>Host</span><span>Device</span></div>
<ol>${steps.join("\n")}</ol>
</body>
</html>`;
}

/** A stencil reads its data several times on one line, which is one step to the eye. */
function looksLike({ label, location }: LifeEvent, other?: LifeEvent): boolean {
  return (
    label === other?.label &&
    location.uri === other.location.uri &&
    location.range.start.line === other.location.range.start.line
  );
}

const spokenSides = { host: "host", device: "device", toDevice: "host to device", toHost: "device to host" };

function step({ side, kind, bad, label, location }: LifeEvent, index: number): string {
  const file = decodeURIComponent(posix.basename(location.uri));
  const place = `${file}:${location.range.start.line + 1}`;
  const link = `command:${revealCommand}?${encodeURIComponent(JSON.stringify([index]))}`;
  const spoken = `${bad ? "fault, " : ""}${spokenSides[side]}: ${label}, ${place}`;
  return (
    `<li class="${escape(`${side} ${kind}`)}${bad ? " bad" : ""}">` +
    `<a href="${link}" title="${escape(`Go to ${place}`)}" aria-label="${escape(spoken)}">` +
    `<span class="label">${escape(label)}</span> <span class="place">${escape(place)}</span></a></li>`
  );
}

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
