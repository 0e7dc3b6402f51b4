import { sha256 } from '../../system/digest.ts';
import { packageVersion, readAsset } from '../../system/package.ts';
import type { Finding, Place, ScanReport } from '../finding.ts';
import { splitExcerpt } from './excerpt.ts';
import { inventoryRows } from './inventory.ts';
import { markup, type Markup } from './markup.ts';
import type { ReportOptions } from './options.ts';
import { type Entry, outline, stepsOf } from './outline.ts';
import {
  accountText,
  count,
  adviceOn,
  factsOf,
  gapText,
  judgeText,
  lockLines,
  opinionText,
  summaryOf,
  verdictText,
} from './wording.ts';

/** One page that needs no script and no network, and whose content security policy allows neither. */
export function renderHtml(report: ScanReport, options: ReportOptions): string {
  const style = readAsset('#assets/report.css').toString().replaceAll('\r\n', '\n');
  const digest = sha256(style, 'base64');
  const entries = outline(report, options);
  const calm = entries.filter(({ needsAttention }) => !needsAttention);
  const flagged = entries.filter(({ needsAttention }) => needsAttention);
  const judged = judgeText(report.skills);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-${digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Taintline skill scan</title>
<style>${{ markup: style }}</style>
</head>
<body>
<header>
<h1>Taintline skill scan</h1>
<p class="summary ${entries[0]?.skill.verdict ?? 'safe'}">${summaryOf(report)}</p>
${judged && markup`<p class="aside">${judged}</p>`}
</header>
<main>
${flagged.length > 0 && markup`<h2>Needs attention</h2>${flagged.map(skillSection)}`}
${calm.length > 0 && markup`<h2>Nothing found</h2>${calm.map(skillSection)}`}
${inventorySections(report)}
</main>
<footer class="aside">Taintline ${packageVersion()}, report version ${report.version}</footer>
</body>
</html>
`.markup;
}

function inventorySections({ inventory = [], skills }: ScanReport): Markup[] {
  return inventoryRows(inventory, skills).map(({ agent, rows }) => {
    const cells = rows.map(
      ({ noun, scope, where, verdict }) =>
        markup`<tr><td><code>${where}</code></td><td>${scope} ${noun}</td><td>${verdictText(verdict)}</td></tr>`,
    );
    return markup`<h2>Loaded by ${agent}</h2><table>${cells}</table>`;
  });
}

function skillSection({ skill, findings, notes, needsAttention }: Entry): Markup {
  const files = skill.files.map(
    (one) => markup`<tr><td><code>${one.file}</code></td><td>${accountText(one)}</td></tr>`,
  );
  const suppressed = skill.suppressed.map((finding) => findingCard(finding, finding.reason));
  return markup`<details class="skill ${skill.verdict}"${needsAttention && markup` open`}>
<summary><span class="badge">${verdictText(skill.verdict)}</span> <strong>${skill.name}</strong> <code class="aside">${skill.path}</code>${needsAttention && markup` <span class="advice">${adviceOn(skill)}</span>`}</summary>
${factsOf(skill, true).map(([label, text]) => markup`<p><b>${label}:</b> ${text}</p>`)}
${skill.gaps.map((gap) => markup`<p class="notice unknown"><b>Incomplete:</b> ${gapText(gap)}</p>`)}
${lockLines(skill).map((change) => markup`<p class="notice suspicious"><b>Lock:</b> ${change}</p>`)}
${findings.map((finding) => findingCard(finding))}
${
  notes.length > 0 &&
  drawer(
    count(notes.length, 'note'),
    notes.map((note) => findingCard(note)),
  )
}
${suppressed.length > 0 && drawer(count(suppressed.length, 'suppressed finding'), suppressed)}
${drawer(count(files.length, 'file'), [markup`<table>${files}</table>`])}
</details>
`;
}

function drawer(title: string, content: Markup[]): Markup {
  return markup`<details class="drawer"><summary>${title}</summary>${content}</details>`;
}

function findingCard(finding: Finding, suppressedFor?: string): Markup {
  const opinion = opinionText(finding);
  return markup`<article class="${finding.severity}">
<h3><span class="badge">${finding.severity}</span> ${finding.message}</h3>
<p class="aside"><code>${finding.rule}</code> · ${finding.category} · ${finding.aitech} · ${finding.confidence} confidence</p>
<ol>${stepsOf(finding).map(step)}</ol>
${opinion && markup`<p><b>Judge:</b> ${opinion}</p>`}
${suppressedFor && markup`<p><b>Suppressed:</b> ${suppressedFor}</p>`}
<p><b>Fix:</b> ${finding.fix}</p>
</article>
`;
}

function step(place: Place): Markup {
  const [before, marked, after] = splitExcerpt(place);
  const excerpt = place.excerpt && markup`<pre>${before}<mark>${marked}</mark>${after}</pre>`;
  return markup`<li>${place.label} <code class="aside">${place.file}:${place.line}:${place.column}</code>${excerpt}</li>`;
}
