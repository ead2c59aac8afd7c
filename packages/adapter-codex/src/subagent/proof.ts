// Trust can be listed and the hooks still be off, for instance under `--disable hooks`. A hook
// that has just run in this very conversation is better evidence.
import type { Kit } from '@advisor-kit/runtime';
import { clearMarker, hasMarker, setMarker } from '@advisor-kit/runtime/adapter';

const marker = 'codex-hook-ran';
const signers = ['guard', 'count'] as const;
const keyOf = (kit: Kit, signer: string) => `${signer}-${kit.worker.session}`;

export async function sign(kit: Kit, signer: (typeof signers)[number]): Promise<undefined> {
  await setMarker(kit, marker, keyOf(kit, signer));
}

/** Whether both hooks signed for the call that is being served. */
export async function takeProof(kit: Kit): Promise<boolean> {
  const keys = signers.map((signer) => keyOf(kit, signer));
  const signed = keys.every((key) => hasMarker(kit, marker, key));
  await Promise.all(keys.map((key) => clearMarker(kit, marker, key)));
  return signed;
}
