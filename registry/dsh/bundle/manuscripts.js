// Handing in a manuscript from disk, and seeing that what is judged is what is there.

import { execFile } from 'node:child_process'
import { statSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'

import { contentOf, located, readable, sha256 } from './disk.js'
import { Refusal } from './refusal.js'

// The command runs outside the sandbox, and a project's .env can set variables such as PYTHONPATH.
const PASSED_ON = ['PATH', 'HOME', 'USERPROFILE', 'SYSTEMROOT', 'TEMP', 'TMPDIR']

const lastHandedIn = new Map() // by project

/** Calls a tool that takes a manuscript, with the files that its `path` names. */
export async function withManuscript(tool, args, call) {
  if (Boolean(args.path) === Boolean(args.files?.length))
    throw new Refusal('invalid_arguments', 'Give either path or files.')
  const { packed, hashes } = args.path ? await pack(args, call) : { packed: args, hashes: [] }
  const reply = await call.server.call(tool, packed)
  if (reply.result.version) lastHandedIn.set(call.project, { name: reply.result.manuscript, hashes })
  return reply
}

/** The server judges the version that it holds, and a pass of that must not be taken for a pass of a later edit. */
export async function judgeHandedIn(tool, args, { server, project }) {
  const last = lastHandedIn.get(project)
  for (const [path, hash] of last && (args.manuscript || last.name) === last.name ? last.hashes : []) {
    if (sha256((await contentOf(path)) ?? '') !== hash) {
      const hint = 'Call gate_check or manuscript_check with its path.'
      throw new Refusal('manuscript_edited', `${path} has changed since it was handed in.`, hint)
    }
  }
  const { result, text } = await server.call(tool, args)
  const caution = 'This is of a version handed in earlier. If the files have changed since, give gate_check their path.'
  return { result, text: result.version && result.manuscript !== last?.name ? `${text}\n${caution}` : text }
}

/** The command chooses the files and traces the numbers, so the bundle and the command cannot disagree. */
async function pack(args, call) {
  const absolute = named => {
    readable(located(call.cwd, named))
    return join(located(call.cwd, dirname(String(named))), basename(String(named)))
  }
  const path = absolute(args.path)
  const [results, library] = [args.results, args.library].map(paths => [paths ?? []].flat().map(absolute))
  const { pins } = (await call.server.call('manuscript_pins', {})).result
  const packed = await runPack({ arguments: { ...args, path, results, library }, pins }, call)
  if (extname(path).toLowerCase() === '.zip') return { packed, hashes: [[path, sha256(await contentOf(path))]] }
  const folder = statSync(path).isDirectory() ? path : dirname(path)
  const hashes = packed.files.map(file => [
    readable(located(folder, file.path)),
    sha256(Buffer.from(file.base64, 'base64')),
  ])
  return { packed, hashes }
}

async function runPack(request, { config, cwd, exec }) {
  const [program, ...words] = [config.recorder, 'pack'].flat()
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.includes(name)))
  const { failure, output } = await new Promise(resolve => {
    const options = { cwd, env, signal: exec.signal, maxBuffer: Infinity }
    const child = execFile(program, words, options, (failure, output) => resolve({ failure, output }))
    child.stdin.on('error', () => {}).end(JSON.stringify(request))
  })
  exec.signal?.throwIfAborted()
  if (!output) {
    const hint = 'Ask the user to run `research-registry dsh bundle` on this machine, or to correct recorder.'
    throw new Refusal('command_failed', `${program} could not read the manuscript (${failure?.code}).`, hint)
  }
  const { error, arguments: packed } = JSON.parse(output)
  if (error) throw new Refusal(error.code, error.message, error.hint)
  return packed
}
