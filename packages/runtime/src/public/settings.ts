export {
  configPath,
  loadSettings,
  loadUserSettings,
  requireSettingKey,
  saveSetting,
} from '../platform/settings/index.js';
