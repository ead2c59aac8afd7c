/** The markers that open the hierarchy's hooks. */
export const hierarchyMarkers = {
  /** For a conversation whose agent leads a plan. It holds the plan's key. */
  master: 'hierarchy-master',
  /** For an advisor that has ended. It holds the advice until the executor takes it. */
  advice: 'hierarchy-advice',
};
