export {
  type Backend,
  type BackendRequest,
  type BackendResult,
  type BackendSession,
  claudeHome,
  codexHome,
  codexSecretPaths,
  type Failure,
  type FailureCode,
  findProgram,
  loadBackend,
  readCatalog,
} from '../advisor/backends/index.js';
