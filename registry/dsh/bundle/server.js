// The registry's REST API, for the length of one tool call.

import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'

import { Refusal } from './refusal.js'

const RETRY_PAUSES_MS = [200, 1000, 3000]
const WORTH_RETRYING = ['server_unreachable', 'database_unavailable']
const REQUEST_MS = 120_000
const GRACE_MS = 2000
const POLL_SECONDS = 20

const isOpen = job => job.status === 'queued' || job.status === 'running'

export class Server {
  constructor({ baseUrl, token, project, waitSeconds, signal }) {
    Object.assign(this, { token, project, waitSeconds, signal })
    this.baseUrl = baseUrl.replace(/\/+$/, '')
  }

  /** The tool's `{result, text}`. A job that outlasts `waitSeconds` is left running, and the refusal names it. */
  async call(tool, args) {
    this.signal?.throwIfAborted()
    // The key makes a retry safe even when the first try was carried out and only its reply was lost.
    const headers = { 'Content-Type': 'application/json', 'Idempotency-Key': randomUUID(), Prefer: 'wait=0, text' }
    // Only the reply names the job, so a cancelled call still waits a moment for it.
    const signal = afterGrace(this.signal)
    const reply = await this.#send(`tools/${tool}`, { method: 'POST', headers, body: JSON.stringify(args), signal })
    const answer = JSON.parse(reply.content)
    return reply.status === 202 ? this.#follow(answer.job_id) : answer
  }

  /** The same server, for what must still be said after the call was cancelled. */
  uncancelled() {
    return new Server({ ...this, signal: undefined })
  }

  async #follow(jobId) {
    const deadline = Date.now() + this.waitSeconds * 1000
    let job
    try {
      do {
        const seconds = Math.min(POLL_SECONDS, Math.ceil((deadline - Date.now()) / 1000))
        const options = { headers: { Prefer: `wait=${seconds}, text` }, signal: this.signal }
        job = JSON.parse((await this.#send(`jobs/${jobId}`, options)).content)
      } while (isOpen(job) && Date.now() < deadline)
    } catch (error) {
      if (this.signal?.aborted) await this.#cancel(jobId)
      throw error
    }
    if (job.status === 'done') return { result: job.result, text: job.text }
    if (job.error) throw new Refusal(job.error.code, job.error.message, job.error.hint)
    throw new Refusal(isOpen(job) ? 'job_unfinished' : 'job_cancelled', job.text)
  }

  async #cancel(jobId) {
    await this.#sendOnce(`jobs/${jobId}`, { method: 'DELETE', signal: AbortSignal.timeout(GRACE_MS) }).catch(() => {})
  }

  async #send(path, options) {
    for (const pause of RETRY_PAUSES_MS) {
      try {
        return await this.#sendOnce(path, options)
      } catch (error) {
        if (!WORTH_RETRYING.includes(error.code)) throw error
      }
      await sleep(pause, undefined, { signal: this.signal })
    }
    return this.#sendOnce(path, options)
  }

  async #sendOnce(path, { signal, headers, ...options }) {
    let response, content
    try {
      response = await fetch(`${this.baseUrl}/api/v1/projects/${this.project}/${path}`, {
        ...options,
        headers: { ...headers, Authorization: `Bearer ${this.token}` },
        redirect: 'manual',
        signal: AbortSignal.any([AbortSignal.timeout(REQUEST_MS), ...(signal ? [signal] : [])]),
      })
      content = Buffer.from(await response.arrayBuffer())
    } catch (error) {
      signal?.throwIfAborted()
      throw this.#unreachable(error.cause?.code ?? error.name)
    }
    const isJson = response.headers.get('Content-Type')?.startsWith('application/json')
    if (response.ok && isJson) return { status: response.status, content }
    const error = isJson && JSON.parse(content).error
    if (!error?.code) throw this.#unreachable(`its reply, HTTP ${response.status}, is not the registry's`)
    throw new Refusal(error.code, error.message, error.hint)
  }

  #unreachable(why) {
    return new Refusal(
      'server_unreachable',
      `The registry at ${this.baseUrl} cannot be reached (${why}). This says nothing about any paper or claim.`,
      'Ask the user to start it with `research-registry serve`, or to correct baseUrl in their DSH profile.',
    )
  }
}

function afterGrace(signal) {
  const late = new AbortController()
  signal?.addEventListener('abort', () => setTimeout(() => late.abort(signal.reason), GRACE_MS).unref(), { once: true })
  return late.signal
}
