import { only, setting, yesOrNo } from '../settings/kinds.js';

export const herdrSettings = {
  'herdr.web': setting(yesOrNo, {
    about: 'Whether an advisor in a Herdr pane may search the web',
    default: true,
    tighten: only(false),
  }),
};
