export const style = `
:root {
  color-scheme: light dark;
  --page: #fbfbfa; --text: #1d2125; --quiet: #596169; --line: #dfe2e5; --well: #eff1f2;
  --good: #1a7440; --bad: #bb2a2a; --attention: #8f5a00; --plain: #596169; --warm: #fff5e0;
  --added: #d9f2e1; --removed: #fbe0de;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #15181b; --text: #e4e7ea; --quiet: #9ba4ad; --line: #30363c; --well: #20252a;
    --good: #5cc586; --bad: #ff8079; --attention: #e9b44c; --plain: #9ba4ad; --warm: #2a2314;
    --added: #173524; --removed: #43211f;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 58rem; margin: 0 auto; padding: 2rem 1rem 4rem;
  background: var(--page); color: var(--text);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0 0 .5rem; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 0 0 .5rem; font-size: 1.1rem; }
p { margin: 0; unicode-bidi: plaintext; }
section { margin-top: 2rem; }
header p:first-of-type, .remark, .detail, time { color: var(--quiet); font-size: .9rem; }
.remark { margin-top: .4rem; }
.urgent { padding: 1rem; border-left: 4px solid var(--attention); border-radius: 4px; background: var(--warm); }
.good { --tone: var(--good); } .bad { --tone: var(--bad); }
.attention { --tone: var(--attention); } .plain { --tone: var(--plain); }
ul { margin: 0; padding: 0; list-style: none; }
li { display: grid; grid-template-columns: 12rem minmax(0, 1fr); gap: 0 1rem; padding: .4rem 0; border-top: 1px solid var(--line); }
li > div { overflow: hidden; }
b { color: var(--tone); font-size: .9rem; font-weight: 600; }
time { font-variant-numeric: tabular-nums; white-space: nowrap; }
li time { margin-right: .6rem; }
pre { margin: .4rem 0 .2rem; padding: .5rem .7rem; border-radius: 4px; background: var(--well); font-size: .85rem; white-space: pre-wrap; }
.urgent pre { background: var(--page); user-select: all; }
.finding { margin: .25rem 0; padding-left: .5rem; border-left: 3px solid var(--attention); font-size: .9rem; }
.next pre { user-select: all; }
summary { width: fit-content; color: var(--quiet); font-size: .9rem; cursor: pointer; }
.diff { padding: 0; overflow: hidden; font-size: .8rem; tab-size: 4; }
.diff span { display: block; padding: 0 .7rem 0 1.7rem; text-indent: -1rem; }
.diff .file { background: var(--line); font-weight: 600; }
.diff .place { color: var(--quiet); }
.diff .added { background: var(--added); } .diff .removed { background: var(--removed); }
.timeline { display: grid; grid-template-columns: 12rem minmax(0, 1fr); gap: .25rem 1rem; align-items: center; }
.timeline > span { overflow: hidden; font-size: .85rem; text-overflow: ellipsis; white-space: nowrap; }
.lane { position: relative; height: 1.1rem; border-radius: 3px; background: var(--well); }
.lane i { position: absolute; background: var(--tone); print-color-adjust: exact; }
.bar { top: 20%; height: 60%; min-width: 3px; border-radius: 2px; }
.mark { top: 0; width: 3px; height: 100%; margin-left: -2px; }
.axis { display: flex; grid-column: 2; justify-content: space-between; }
@media (max-width: 36rem) {
  body { padding-top: 1rem; }
  h1 { font-size: 1.3rem; }
  li { grid-template-columns: 6rem minmax(0, 1fr); column-gap: .5rem; }
  li time { display: block; }
  .urgent li, .next li, ul:has(details) li { grid-template-columns: minmax(0, 1fr); }
  .timeline { grid-template-columns: 7rem minmax(0, 1fr); column-gap: .5rem; }
  .axis time { font-size: .75rem; }
  .axis time:nth-child(even) { display: none; }
}
`;
