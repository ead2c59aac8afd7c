// Herdr's layout: a tree of splits, in which a closed pane's room goes to its sibling.
export type Layout<Leaf> = Leaf | Split<Leaf>;

interface Split<Leaf> {
  direction: 'right' | 'down';
  halves: [Layout<Leaf>, Layout<Leaf>];
}

export interface Room {
  columns: number;
  rows: number;
}

const isSplit = <Leaf extends object>(node: Layout<Leaf>): node is Split<Leaf> => 'halves' in node;

/** The tree with something else in a leaf's place, or with nothing there. */
export function replaced<Leaf extends object>(
  node: Layout<Leaf>,
  leaf: Leaf,
  other?: Layout<Leaf>,
): Layout<Leaf> | undefined {
  if (!isSplit(node)) return node === leaf ? other : node;
  const [first, second] = node.halves.map((half) => replaced(half, leaf, other));
  return first && second ? { ...node, halves: [first, second] } : (first ?? second);
}

export function roomOf<Leaf extends object>(
  node: Layout<Leaf>,
  leaf: Leaf,
  room: Room,
): Room | undefined {
  if (!isSplit(node)) return node === leaf ? room : undefined;
  const side = node.direction === 'right' ? 'columns' : 'rows';
  const first = Math.round(room[side] / 2);
  return (
    roomOf(node.halves[0], leaf, { ...room, [side]: first }) ??
    roomOf(node.halves[1], leaf, { ...room, [side]: room[side] - first })
  );
}
