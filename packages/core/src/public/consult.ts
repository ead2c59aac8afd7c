export {
  callsLeft,
  consultRules,
  defaultMoment,
  type Exchange,
  type FieldName,
  fieldSections,
  handover,
  type Moment,
  questionPrompt,
  refuseConsult,
  remembered,
  type Section,
} from '../consult/index.js';
