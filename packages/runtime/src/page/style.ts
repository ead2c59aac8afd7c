// A tone is a class that sets `--tone`. The colours from `--setup` on are the phases of an attempt.
export const style = `
:root {
  color-scheme: light dark;
  --page: #f6f6f4; --card: #fff; --well: #f3f3f1; --line: #e1e1dd; --text: #1b1e23; --quiet: #5c636d;
  --good: #17743f; --bad: #bd2828; --attention: #935800; --busy: #2c59cf; --added: #e2f6e8; --removed: #fde8e6;
  --setup: #e2e4e8; --worker: #c5d6fb; --checks: #bdeadd; --review: #e0d1f8; --queue: #f8d6e6; --waiting: #f8e5b8;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101216; --card: #181b21; --well: #20242b; --line: #2c313a; --text: #e6e8ec; --quiet: #99a1ad;
    --good: #5bcb8a; --bad: #ff8580; --attention: #efb650; --busy: #86a9ff; --added: #153222; --removed: #3d1e20;
    --setup: #383e49; --worker: #2b4683; --checks: #1a5a4d; --review: #503983; --queue: #6d2f4e; --waiting: #634c19;
  }
}
.good { --tone: var(--good); } .bad { --tone: var(--bad); } .attention { --tone: var(--attention); }
.busy { --tone: var(--busy); } .plain { --tone: var(--quiet); } .ahead { --tone: var(--line); }
* { box-sizing: border-box; margin: 0; min-width: 0; print-color-adjust: exact; }
[hidden] { display: none !important; }
html { scroll-padding-top: 7rem; }
body { background: var(--page); color: var(--text); font: .9375rem/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 72rem; margin: 0 auto; padding: 2rem 1.5rem 6rem; }
section { margin-top: 2rem; }
h1 { font-size: 1.75rem; line-height: 1.2; letter-spacing: -.02em; }
h2 { font-size: 1rem; } h3 { font-size: .9375rem; }
p { unicode-bidi: plaintext; }
a { color: inherit; text-decoration-color: var(--line); text-underline-offset: .2em; }
a:hover { text-decoration-color: currentColor; }
:focus-visible { outline: 2px solid var(--busy); outline-offset: -1px; }
code, pre, .lines > .line { font: .8125rem/1.6 ui-monospace, "JetBrains Mono", Menlo, monospace; font-variant-ligatures: none; tab-size: 4; }
pre, .command { display: block; max-height: 26rem; margin-top: .5rem; padding: .6rem .8rem; overflow: auto; border-radius: 6px; background: var(--well); white-space: pre-wrap; }
.command, #next pre { user-select: all; }
summary { cursor: pointer; }
time { color: var(--quiet); font-size: .8125rem; font-variant-numeric: tabular-nums; white-space: nowrap; }
ins, del { color: var(--good); text-decoration: none; } del { color: var(--bad); }
.quiet, .remark { color: var(--quiet); } .small { font-size: .8125rem; } .words { white-space: pre-wrap; }
.links a { margin-right: .6rem; }
.heading, .about, .buttons, .chips, .legend { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem; }
.heading { justify-content: space-between; margin-bottom: .6rem; }
#needs .heading { justify-content: start; } h2 .badge { margin-left: .3rem; vertical-align: 1px; }
.card, .list, .file, .note { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.card, .need { padding: 1rem; }
.badge { flex: none; padding: .1rem .55rem; border-radius: 1rem; background: color-mix(in srgb, var(--tone) 12%, transparent); color: var(--tone); font-size: .75rem; font-weight: 600; }

nav { position: sticky; z-index: 2; top: 0; display: flex; align-items: center; gap: 1.25rem; height: 3.25rem; padding: 0 max(1.5rem, 50% - 34.5rem); border-bottom: 1px solid var(--line); background: var(--card); white-space: nowrap; }
nav > a, #picker > summary { display: block; color: var(--quiet); line-height: 3.1rem; text-decoration: none; }
nav > a[aria-current=true] { box-shadow: 0 2px var(--text); color: var(--text); font-weight: 600; }
.brand { margin-right: .75rem; letter-spacing: -.02em; }
#picker > summary::after { content: " ▾"; }
#picker .card { position: absolute; left: max(.5rem, 50% - 28rem); width: min(28rem, 100% - 1rem); max-height: 70vh; padding: .4rem; overflow: auto; box-shadow: 0 8px 30px #0003; }
#picker a { display: grid; padding: .4rem .6rem; border-radius: 6px; text-decoration: none; white-space: normal; }
#picker a:hover, #picker [aria-current=true] { background: var(--well); } small { color: var(--quiet); }
#link { position: fixed; z-index: 3; top: 1rem; right: max(1.5rem, 50% - 34.5rem); color: var(--quiet); font-size: .8125rem; }
#link::before, h1::before, .node::before { content: ""; display: inline-block; width: .5rem; height: .5rem; margin-right: .45rem; border-radius: 50%; background: var(--tone, var(--quiet)); }
h1::before { width: .7rem; height: .7rem; margin: 0 .6rem .25rem 0; } .notice h1::before { display: none; }
#outcome-of-action { position: fixed; z-index: 4; bottom: 1.5rem; left: 50%; width: max-content; max-width: min(44rem, 100% - 2rem); padding: .7rem 1rem; translate: -50%; border: 1px solid var(--tone); border-radius: 10px; background: var(--card); box-shadow: 0 8px 30px #0003; }
#trouble { position: fixed; z-index: 4; inset: 3.25rem 0 auto; padding: .3rem max(.75rem, 50% - 34.5rem); background: var(--bad); color: var(--card); font-size: .875rem; font-weight: 500; }
#trouble:empty, #outcome-of-action:empty, body:has(#trouble:not(:empty)) #loading { display: none; }
body:has(#trouble:not(:empty)) main { opacity: .55; filter: grayscale(1); }
#loading i { display: block; height: 9rem; margin-top: 1rem; border-radius: 10px; background: var(--line); opacity: .5; }
#loading i:first-of-type { width: 55%; height: 2.5rem; }
.notice { max-width: 32rem; margin: 18vh auto 0; text-align: center; }
.notice p { margin-top: .75rem; color: var(--quiet); }
.notice .command { margin-top: 1.25rem; border: 1px solid var(--line); background: var(--card); color: var(--text); }

header .heading { margin: .35rem 0 .5rem; }
.progress { display: flex; gap: 3px; height: .5rem; margin: 1rem 0 .5rem; }
.progress i, .meter i { display: block; height: 100%; min-width: 3px; border-radius: 1rem; background: var(--tone); }
.chips { margin-top: .75rem; }
.chip { padding: .15rem .6rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card); font-size: .8125rem; }
.chip.bad { border-color: var(--bad); color: var(--bad); font-weight: 600; }
.workers { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr)); gap: .75rem; }
.needs { border-left: 3px solid var(--attention); }
.need { display: flex; flex-wrap: wrap; align-items: start; gap: .75rem 2rem; }
.needs .need > * { flex: 1 1 20rem; margin-top: 0; } .needs .need > :first-child { flex: 2 1 30rem; }
.needs .need > .command { flex: 0 1 auto; }
.need .buttons { margin-left: auto; justify-content: end; } .need textarea { flex-basis: 100%; }
.need h3 { margin-bottom: .2rem; } .need h3::first-letter { text-transform: uppercase; }
.need pre { max-height: calc(6.5lh + .6rem); } .more .need { border-top: 1px solid var(--line); }
.worker { display: grid; gap: .3rem; } .worker .about { justify-content: space-between; }
.worker code { overflow: hidden; color: var(--quiet); text-overflow: ellipsis; white-space: nowrap; }

textarea, input, .buttons button { padding: .4rem .75rem; border: 1px solid var(--line); border-radius: 7px; background: var(--card); color: inherit; font: inherit; }
::placeholder { color: var(--quiet); }
textarea { display: block; width: 100%; max-height: 20rem; resize: none; field-sizing: content; }
.controls { display: flex; flex-wrap: wrap; align-items: end; gap: .5rem; margin-top: .75rem; }
:where(.controls) textarea { flex: 1 1 14rem; }
.buttons button { font-weight: 500; cursor: pointer; } .buttons button:hover { border-color: var(--quiet); }
.buttons .main { border-color: var(--text); background: var(--text); color: var(--card); outline-offset: 2px; }
.buttons .risky { color: var(--bad); }
form[aria-busy] .buttons { opacity: .5; pointer-events: none; }

#charts { display: flex; flex-wrap: wrap; column-gap: .75rem; }
#charts section { display: grid; grid-template-rows: auto 1fr; } #timeline { flex: 5 1 32rem; } #caps { flex: 1 1 16rem; }
#timeline .card { display: grid; grid-template-rows: 1fr auto; }
.timeline { display: grid; grid-template-columns: fit-content(30%) 1fr; gap: .4rem .75rem; align-items: center; }
.timeline > span, .bar, .node { overflow: hidden; font-size: .8125rem; text-decoration: none; text-overflow: ellipsis; white-space: nowrap; }
.timeline > span { color: var(--quiet); }
.lane { position: relative; height: 1rem; overflow: hidden; border-radius: 4px; background: var(--well); }
.lane:has(.bar) { min-height: 2.1rem; height: 100%; max-height: 3rem; } .lane > * { position: absolute; height: 100%; min-width: 2px; }
.bar { align-content: center; border-right: 1px solid var(--card); border-bottom: 3px solid var(--tone); background: var(--phases, var(--setup)); font-size: .75rem; text-indent: .35rem; }
.bar:empty { border: 0; background: var(--tone); }
:is(.bar, .cells .node).good:empty { background: color-mix(in srgb, var(--good) 35%, var(--card)); }
.bar:empty:not(.good) { z-index: 1; }
.pause { background: var(--waiting); } .mark { width: 3px; margin-left: -2px; background: var(--tone); }
.axis { display: flex; grid-column: 2; justify-content: space-between; }
.legend { gap: .2rem 1rem; margin-top: .75rem; color: var(--quiet); font-size: .75rem; }
.legend i { display: inline-block; width: .7rem; height: .7rem; margin: 0 .35rem -1px 0; border-radius: 3px; }
.meter { margin-bottom: .6rem; font-size: .875rem; } .meter div { height: .3rem; margin-top: .15rem; border-radius: 1rem; background: var(--well); }
#graph .card { display: flex; flex-wrap: wrap; gap: 1rem 3rem; }
#graph .card > :not(.graph) { flex: 1 1 22rem; } #graph p { margin-bottom: .5rem; }
.graph { position: relative; max-height: 26rem; overflow: auto; } .graph .node { position: absolute; }
svg { display: block; } path { fill: none; stroke: var(--tone); stroke-width: 1.5; opacity: .6; }
.node { padding: 0 .65rem; border: 1px solid var(--line); border-radius: 7px; background: var(--card); line-height: 2rem; }
.node:hover { border-color: var(--quiet); }
.nodes { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(14rem, 100%), 1fr)); gap: .5rem; }
.cells { display: flex; flex-wrap: wrap; gap: 2px; }
.cells .node { width: .65rem; height: .65rem; padding: 0; border: 0; border-radius: 2px; background: var(--tone); }
.cells .node::before { display: none; }

.list { overflow: clip; } .list > * + * { border-top: 1px solid var(--line); }
.task:nth-child(n + 50):not([open]) { content-visibility: auto; contain-intrinsic-size: auto 2.7rem; }
.row { display: flex; align-items: center; gap: .75rem; padding: .6rem 1rem; }
summary.row:hover, [open] > .row { background: var(--well); }
summary.row::after { content: "›"; color: var(--quiet); } [open] > summary.row::after { rotate: 90deg; }
.row > :is(.title, h2) { flex: 1; font-size: inherit; font-weight: 500; } .row code { color: var(--quiet); }
:is(.row, .item, .check summary) > .badge:first-child { min-width: 5.5rem; text-align: center; }
.body { padding: 1rem; } .remark { padding: 0 1rem .6rem; }
.body h3 { margin: 1.25rem 0 .4rem; color: var(--quiet); font-size: .75rem; letter-spacing: .05em; text-transform: uppercase; }
.item, .check summary { display: flex; align-items: baseline; gap: .75rem; padding: .3rem 0; }
.item > :last-child, .check span { flex: 1; }
.check time::after { content: " · output ›"; }
blockquote { margin-top: .4rem; padding-left: .8rem; border-left: 3px solid var(--line); }
.note { margin: .5rem 0; padding: .6rem .9rem; border-radius: 7px; box-shadow: inset 3px 0 var(--tone); }
.note .about { margin-bottom: .25rem; color: var(--quiet); font-size: .8125rem; } .note .buttons { margin-top: .6rem; }
.file { margin: .5rem 0; overflow: clip; border-radius: 7px; }
.file summary { display: flex; justify-content: space-between; gap: 1rem; padding: .4rem .75rem; background: var(--well); font-size: .8125rem; }
.file summary span { flex: none; }
.line { display: grid; grid-template-columns: 3.25rem 1fr; }
.line > :first-child { padding: 0 .6rem 0 0; border: 0; background: none; color: var(--quiet); font: inherit; text-align: right; align-self: start; user-select: none; }
.line button { cursor: pointer; } .line:hover button, .line button:focus-visible { background: var(--busy); color: var(--card); }
.line span { position: relative; padding: 0 .6rem 0 1.6rem; white-space: pre-wrap; }
.added::before, .removed::before { content: "+"; position: absolute; left: .5rem; color: var(--good); }
.removed::before { content: "−"; color: var(--bad); }
.added { background: var(--added); } .removed { background: var(--removed); } .place { color: var(--quiet); }
.lines > :is(.note, .comment) { width: calc(100% - 4rem); margin: .5rem .75rem .5rem 3.25rem; }
.lines > .comment { border-color: var(--busy); }

@media (max-width: 40rem) {
  main { padding: 1.25rem .75rem 5rem; } h1 { font-size: 1.35rem; }
  nav { gap: 1rem; padding: 0 .75rem; } nav:has(#picker) .brand { display: none; } #link { right: .75rem; }
  textarea, input { font-size: 1rem; } .controls textarea { flex-basis: 100%; }
  .row, .body, .card, .need { padding-inline: .75rem; } .task .row code, .task .title + .badge, .axis time:nth-child(even) { display: none; }
  .item, .check summary { flex-wrap: wrap; gap: .2rem .5rem; } .item > :last-child { flex-basis: 100%; }
  .check span { flex-basis: 55%; }
  .line { grid-template-columns: 2.5rem 1fr; } .lines > :is(.note, .comment) { width: calc(100% - 1rem); margin: .5rem; }
}
`;
