// How an operation fails.

/** A failure for the agent: a stable code, the cause and its remedy, and further reply keys. */
export class Fault extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {object} [details]
   */
  constructor(code, message, details = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/**
 * @param {unknown} error
 * @returns {{code: string, message: string, details: object}}
 */
export const faultOf = (error) => {
  if (error instanceof Fault) {
    return { code: error.code, message: error.message, details: error.details };
  }
  const thrown = /** @type {?Error} */ (error);
  let what;
  try {
    what = thrown?.message === undefined ? String(error) : `${thrown.name}: ${thrown.message}`;
  } catch {
    what = "it threw something that has no text";
  }
  if (what.length > 2000) what = what.slice(0, 2000) + "…";
  return { code: "script_failed", message: `The page script failed: ${what}`, details: {} };
};
