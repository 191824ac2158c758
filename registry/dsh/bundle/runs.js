// repro_run, where the user's profile allows commands. `research-registry run --relay` records the command inside
// DSH's sandbox, which hides the token from it, and prints the record for us to report.

import { setTimeout as sleep } from 'node:timers/promises'

import { keep } from './downloads.js'
import { Refusal } from './refusal.js'

const HEARTBEAT_MS = 60_000
const POLL_MS = 100
const MOST_OUTPUT_BYTES = 16e6

// Sending these again would not help. Anything else, from an outage to a revoked token, may be mended.
const HOPELESS = ['invalid_arguments', 'run_differs', 'run_over']

const undelivered = new Set()

export async function runHere(args, call) {
  const { ctx, cwd, exec } = call
  const server = call.server.uncancelled()
  const shell = ctx.get('shell')
  const request = {
    command: recordedCommand(args, call),
    workdir: cwd,
    signal: exec.signal,
    sandboxPolicy: ctx.get('sandboxPolicy').resolve({ session: exec.agent.session }),
    onExpiry: 'none', // the recorder keeps the time, and DSH's own limit is ten minutes
    stdoutMaxBytes: MOST_OUTPUT_BYTES,
  }
  const execution = await shell.execute(shell.resolve(request))
  const ended = new AbortController()
  reportWhileRunning(execution, server, ended.signal).catch(() => {})
  const outcome = await execution.result().finally(() => ended.abort())
  const record = lastRecord(outcome.stdout.text)
  if (!record) {
    const hint = 'The sandbox must be able to start research-registry, so it cannot be installed under /tmp.'
    throw new Refusal('run_not_started', outcome.stderr.text.slice(-2000) || 'Nothing was run.', hint)
  }
  const wasCutOff = record.status === 'running'
  return report(wasCutOff ? { ...record, status: 'cancelled', finished_at: new Date().toISOString() } : record, call)
}

/** Runs whose end the server missed go before any other call, so that nothing is judged without them. */
export async function deliverRuns(server) {
  for (const waiting of undelivered) {
    if (waiting.project !== server.project) continue
    await server.call('run_report', waiting.record).catch(error => {
      if (!HOPELESS.includes(error.code)) throw error
    })
    undelivered.delete(waiting)
  }
}

/** Built from the model's arguments and the user's profile alone, so that no server can have a command run. */
function recordedCommand(args, { config }) {
  const stated = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
  const { command, inputs = [], outputs = [], metrics_file, timeout, ...unknown } = stated
  const isWellFormed = typeof command === 'string' && command.trim() && [inputs, outputs].every(Array.isArray)
  if (!isWellFormed || Object.keys(unknown).length) {
    const hint = 'repro_run takes: command, inputs and outputs (lists), metrics_file, timeout.'
    throw new Refusal('invalid_arguments', 'Nothing was run.', hint)
  }
  const options = [
    ...inputs.map(path => `--input=${path}`),
    ...outputs.map(path => `--output=${path}`),
    ...(metrics_file ? [`--metrics=${metrics_file}`] : []),
    ...(timeout === undefined ? [] : [`--timeout=${timeout}`]),
  ]
  const words = [config.recorder, 'run', '--relay', options, '--', 'sh', '-c', command].flat()
  return words.map(word => `'${word.replaceAll("'", "'\\''")}'`).join(' ')
}

function lastRecord(output) {
  const line = output
    .split('\n')
    .slice(0, -1)
    .findLast(each => each.startsWith('{'))
  return line && JSON.parse(line)
}

async function reportWhileRunning(execution, server, signal) {
  let output = ''
  while (!lastRecord((output += execution.readOutput().delta))) await sleep(POLL_MS, undefined, { signal })
  for (const record = lastRecord(output); record.status === 'running';) {
    await server.call('run_report', record).catch(() => {})
    await sleep(HEARTBEAT_MS, undefined, { signal })
  }
}

async function report(record, call) {
  try {
    return await call.server.uncancelled().call('run_report', record)
  } catch (error) {
    if (HOPELESS.includes(error.code)) throw error
    undelivered.add({ project: call.project, record })
    const copy = await keep(call, `runs/${record.run_id}.json`, Buffer.from(JSON.stringify(record))).then(
      path => `If DSH is closed first, \`research-registry call run_report --json - < ${path}\` sends it.`,
      () => '',
    )
    throw new Refusal(
      'run_undelivered',
      `Run ${record.run_id} is ${record.status}; do not run it again. Its record goes with the next call that gets through.`,
      `${copy} ${error.message}`,
    )
  }
}
