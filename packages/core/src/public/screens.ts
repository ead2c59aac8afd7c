export {
  draftIs,
  type Exchange,
  exchangesIn,
  lastReplyIn,
  profiledKinds,
  queuedIn,
  type Row,
  readRows,
  type Screen,
  type ScreenState,
  screenProfile,
} from '../screens/index.js';
