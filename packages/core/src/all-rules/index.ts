import data from '../generated/all.json' with { type: 'json' };

/** Every rule file by name, for templates. Code imports the typed rules of one topic instead. */
export const allRules: Record<string, unknown> = data;
