/**
 * The folders down to a file, spelled one way. Case is ignored, as on macOS and Windows, and a
 * pattern stands for its whole folder: a false clash only costs some parallelism.
 */
function partsOf(file: string): string[] {
  const path = file
    .normalize()
    .toLowerCase()
    .replace(/ \([\w ]{1,20}\)$|:\d{1,9}(?:[-:]\d{1,9})?$/, '');
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (/[*?{]/.test(part)) break;
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts;
}

/** Whether `path` is one of these files, or lies in one of these folders. */
export function covers(files: readonly string[], path: string): boolean {
  const parts = path.normalize().toLowerCase().split(/[/\\]/);
  return files.some((file) => partsOf(file).every((part, at) => part === parts[at]));
}

interface Folder {
  /** The groups that claim this very path, and those that claim it or anything below it. */
  here: Set<number>;
  within: Set<number>;
  children: Map<string, Folder>;
}

const newFolder = (): Folder => ({ here: new Set(), within: new Set(), children: new Map() });

/** Which numbered groups of tasks touch which files. */
export function createClaims() {
  const root = newFolder();

  function* walk(parts: string[]): Generator<Folder> {
    let folder = root;
    yield folder;
    for (const part of parts) {
      const child = folder.children.get(part) ?? newFolder();
      folder.children.set(part, child);
      folder = child;
      yield folder;
    }
  }

  return {
    add(files: readonly string[], group: number): void {
      for (const parts of files.map(partsOf)) {
        const folders = [...walk(parts)];
        for (const folder of folders) folder.within.add(group);
        folders.at(-1)?.here.add(group);
      }
    },
    /** The groups that touch one of these files, a folder above it, or a file below it. */
    clashes(files: readonly string[]): Set<number> {
      const groups = new Set<number>();
      for (const parts of files.map(partsOf)) {
        const folders = [...walk(parts)];
        for (const set of [...folders.map(({ here }) => here), folders.at(-1)?.within ?? []]) {
          for (const group of set) groups.add(group);
        }
      }
      return groups;
    },
  };
}
