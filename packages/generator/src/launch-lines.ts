import { launchCommand } from '@advisor-kit/core/launch';
import { modelRules, vendorIds } from '@advisor-kit/core/models';
import { deniedGlobsWith } from '@advisor-kit/core/secrets';
import { mayUseWeb, type Settings } from '@advisor-kit/core/settings';

/** The command that starts each vendor as a read-only advisor, for people without the kit. */
export const launchLines = (settings: Settings, form: 'headless' | 'interactive') =>
  vendorIds.map((vendor) => ({
    name: modelRules.vendors[vendor].name,
    command: launchCommand({
      vendor,
      form,
      model: modelRules.vendors[vendor].model,
      effort: modelRules.defaultEffort,
      tools: settings.tools,
      web: mayUseWeb(settings, form),
      denyPaths: deniedGlobsWith(settings.denyPaths),
    }),
  }));
