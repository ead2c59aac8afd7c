export {
  environmentSpans,
  patternSpans,
  type Span,
  secretRules,
  withoutSpans,
} from '../secrets/index.js';
