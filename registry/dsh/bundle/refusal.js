/** DSH shows a model nothing of an error but its message, so that carries the code and the remedy. */
export class Refusal extends Error {
  constructor(code, message, hint = '') {
    super(`${code}: ${message} ${hint}`.trim())
    this.code = code
  }
}
