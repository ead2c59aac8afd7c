// The script of `advisor ui`. The server draws everything. This keeps the page up to date without
// disturbing the reader, collects comments on lines, and sends the forms.

interface View {
  stamp: string;
  run?: string;
  title: string;
  html: string;
}

interface Outcome {
  said: string;
  isStuck?: boolean;
}

const all = <T extends HTMLElement>(selector: string, within: ParentNode = document) => [
  ...within.querySelectorAll<T>(selector),
];
const byId = (id: string) => document.getElementById(id);
const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const draft = 'textarea:not(:placeholder-shown)';

function show(id: string, text: string, tone = ''): void {
  const element = byId(id);
  if (element && element.textContent !== text) element.textContent = text;
  if (element) element.className = tone;
}

/** Not a cookie, which the browser would also send to a worker's server on another port. */
function takeToken(): void {
  const token = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (!token) return;
  localStorage.setItem('token', token);
  history.replaceState(null, '', location.pathname + location.search);
}

class Refusal extends Error {}

async function call<T>(path: string, options: RequestInit): Promise<T> {
  const headers = { authorization: `Bearer ${localStorage.getItem('token')}` };
  const response = await fetch(path, { ...options, headers });
  const body = await response.json();
  if (!response.ok) throw new Refusal(body.error);
  return body;
}

const keyOf = (node: Node) =>
  node instanceof HTMLElement
    ? `${node.nodeName} ${node.id || (node.dataset.key ?? node.dataset.path ?? '')}`
    : node.nodeName;
const holds = (node: Node, selector: string) =>
  node instanceof Element && node.querySelector(selector) !== null;

/** These are the reader's, and not the server's. */
const ownAttributes = ['open', 'hidden', 'aria-busy'];

/** Makes `shown` like `fresh`. Nodes stay where they can, and with them the focus and all typing. */
function update(shown: Node, fresh: Node): void {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  // Lines must not move under the comments on them.
  if (shown.matches('[data-key=diff]') && holds(shown, '.comment')) return;
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (ownAttributes.includes(name) || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const spare = Map.groupBy([...shown.childNodes].reverse(), keyOf);
  const pairs = [...fresh.childNodes].map((node) => [spare.get(keyOf(node))?.pop(), node] as const);
  for (const node of [...spare.values()].flat()) node.remove();
  let next = shown.firstChild;
  for (const [old, node] of pairs) {
    if (old) update(old, node);
    if (old && old === next) next = old.nextSibling;
    else shown.insertBefore(old ?? node, next);
  }
}

function filterTasks(): void {
  const words = (all<HTMLInputElement>('#filter')[0]?.value ?? '').toLowerCase().split(/\s+/);
  for (const task of all('.task')) {
    const text = task.firstElementChild?.textContent.toLowerCase() ?? '';
    task.hidden = !words.every((word) => text.includes(word));
  }
}

function goToTask(): void {
  const task = byId(location.hash.slice(1))?.closest<HTMLElement>('.task');
  if (!task) return;
  task.hidden = false;
  task.toggleAttribute('open', true);
  all('summary', task)[0]?.focus({ preventScroll: true });
  task.scrollIntoView();
}

/** It names the run that is shown, so that a newer one never takes what was typed for this. */
const query = new URLSearchParams(location.search);
let waiting = new AbortController();
const refresh = () => waiting.abort();

function draw({ run, title, html }: View): void {
  const isFirst = byId('loading') !== null;
  const fresh = document.createElement('div');
  fresh.id = 'view';
  fresh.innerHTML = html;
  update(byId('view') ?? fresh, fresh);
  if (run) query.set('run', run);
  document.title = `${title} · advisor-kit`;
  filterTasks();
  if (isFirst) goToTask();
}

/** With `after`, the server answers once its view has changed. */
async function follow(): Promise<void> {
  for (let after = ''; ; ) {
    waiting = new AbortController();
    const open = all(`[data-task]:is([open], :has(${draft}))`).map(({ dataset }) => dataset.task);
    try {
      const asked = new URLSearchParams({ after, open: open.join() });
      const view = await call<View>(`/view?${query}&${asked}`, { signal: waiting.signal });
      draw(view);
      after = view.stamp;
      show('link', 'Live', 'good');
      show('trouble', '');
      if (document.hidden) await sleep(2000);
    } catch (error) {
      after = '';
      if (waiting.signal.aborted) continue;
      const lost =
        'The connection is lost, so this page is out of date. Is “advisor ui” still running? Runs go on without it.';
      show('link', 'Disconnected', 'bad');
      show('trouble', error instanceof Refusal ? error.message : lost);
      await sleep(1000);
    }
  }
}

function comment(line: Element): void {
  let box = line.nextElementSibling;
  if (!(box instanceof HTMLTextAreaElement)) {
    const path = line.closest<HTMLElement>('.file')?.dataset.path;
    const [number, code = ''] = [...line.children].map(({ textContent }) => textContent);
    const place = `${path}, ${holds(line, '.removed') ? 'removed ' : ''}line ${number}`;
    const label = `Comment on ${place}`;
    const fields = { className: 'comment', placeholder: label, ariaLabel: label };
    box = Object.assign(document.createElement('textarea'), fields);
    box.setAttribute('data-about', `${place}:\n> ${code.slice(0, 300).trim()}`);
    line.after(box);
  }
  if (box instanceof HTMLElement) box.focus();
}

/** A task's title is the first line of its text, so one is made where the user wrote none. */
function textOf(form: HTMLFormElement, { text = '', task }: Record<string, unknown>): string {
  const comments = all<HTMLTextAreaElement>('.comment', form)
    .filter(({ value }) => value.trim())
    .map(({ dataset, value }) => `${dataset.about}\n${value.trim()}`);
  const title = comments.length > 0 ? `Address the comments on task ${task}` : '';
  return [`${text}`.trim() || title, ...comments].join('\n\n');
}

let fading: ReturnType<typeof setTimeout> | undefined;

async function send(form: HTMLFormElement, button: HTMLElement | null): Promise<void> {
  const question = button?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return;
  const fields = Object.fromEntries(new FormData(form, button));
  const body = JSON.stringify({ ...fields, run: query.get('run'), text: textOf(form, fields) });
  clearTimeout(fading);
  form.ariaBusy = 'true';
  show('outcome-of-action', 'Sending…', 'plain');
  try {
    const { said, isStuck } = await call<Outcome>('/act', { method: 'POST', body });
    // The other actions take no text, so what was typed has not been sent.
    if (['answer', 'redo', 'note'].includes(`${fields.kind}`)) {
      form.reset();
      for (const box of all('.comment', form)) box.remove();
    }
    show('outcome-of-action', said, isStuck ? 'attention' : 'good');
    if (!isStuck) fading = setTimeout(() => show('outcome-of-action', ''), 10_000);
  } catch (error) {
    const lost = 'The connection is lost. What you typed is still here.';
    show('outcome-of-action', error instanceof Refusal ? error.message : lost, 'bad');
  }
  form.ariaBusy = null;
  refresh();
}

/** Moves the focus along `stops`, from the one whose `within` has it now. */
function step(stops: HTMLElement[], by: number, within: string): void {
  const at = stops.findIndex((it) => it.closest(within)?.contains(document.activeElement));
  stops[Math.max(0, at + by)]?.focus();
}

function onKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (!(target instanceof HTMLElement)) return;
  const lines = target.closest('.line')?.parentElement;
  if (key === 'Escape') {
    show('outcome-of-action', '');
    byId('picker')?.removeAttribute('open');
    const line = target.matches('.comment') && target.previousElementSibling;
    if (line) all('button', line)[0]?.focus();
    else if (target.matches('input, textarea')) target.blur();
  } else if (key === 'Enter' && (ctrlKey || metaKey) && target instanceof HTMLTextAreaElement)
    target.form?.requestSubmit(all('button[name]', target.form)[0]);
  else if (target.matches('input, textarea') || ctrlKey || metaKey || altKey) return;
  else if (key === '/') byId('filter')?.focus();
  else if (key === 'j' || key === 'k')
    step(all('.task:not([hidden]) > summary'), key === 'j' ? 1 : -1, '.task');
  else if (lines && (key === 'ArrowDown' || key === 'ArrowUp'))
    step(all('.line button', lines), key === 'ArrowDown' ? 1 : -1, '.line');
  else return;
  event.preventDefault();
}

addEventListener('keydown', onKey);
addEventListener('input', ({ target }) => target === byId('filter') && filterTasks());
addEventListener('submit', (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement) send(event.target, event.submitter);
});
addEventListener('click', ({ target }) => {
  if (!(target instanceof Element)) return;
  if (target.matches('.line button') && target.parentElement) comment(target.parentElement);
  if (target.matches('#outcome-of-action')) show('outcome-of-action', '');
  if (target.closest('a')?.hash === location.hash) goToTask();
  if (!target.closest('#picker')) byId('picker')?.removeAttribute('open');
});
addEventListener('focusout', ({ target }) => {
  // Later, because a click that has begun must end on the same element.
  if (target instanceof Element && target.matches('.comment'))
    setTimeout(() => target.matches(':placeholder-shown:not(:focus)') && target.remove(), 300);
});
addEventListener(
  'toggle',
  ({ target }) => target instanceof Element && target.matches('[data-task][open]') && refresh(),
  { capture: true },
);
addEventListener('hashchange', () => {
  takeToken();
  goToTask();
});
addEventListener('beforeunload', (event) => holds(document.body, draft) && event.preventDefault());

takeToken();
follow();
