import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';

const pages = readdirSync(join(repositoryRoot, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name));

const proseOf = (path) => readFileSync(path, 'utf8').replace(/^```[\s\S]*?^```$/gm, '');

/** As GitHub names them. */
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksIn = (page) =>
  [...proseOf(join(repositoryRoot, page)).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(
    (it) => it[1],
  );

function resolves(page, link) {
  const [file, anchor] = link.split('#');
  const from = join(repositoryRoot, page);
  const target = file ? resolve(dirname(from), file) : from;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

test('every relative link and anchor in the README and the manual resolves', () => {
  const links = ['README.md', ...pages].flatMap((page) =>
    linksIn(page).map((link) => [page, link]),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(([page, link]) => !resolves(page, link))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  const linked = linksIn('README.md').map((link) => link.split('#')[0]);
  expect(pages.filter((page) => !linked.includes(page))).toEqual([]);
});
