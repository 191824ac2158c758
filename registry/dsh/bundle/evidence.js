// The evidence folder. The server says what may be written, and this carries it out.

import { rm } from 'node:fs/promises'
import { isAbsolute } from 'node:path'

import { contentOf, inside, located, replaceFile, sha256, writable } from './disk.js'
import { Refusal } from './refusal.js'

let lastWrite = Promise.resolve()

export async function saveEvidence(result, call) {
  const folder = writable(call, workspace(call), 'workspace_refused')
  const refresh = () => writeEvidence(folder, call.server)
  // Tools run side by side, and two exports at once would leave a mixture.
  lastWrite = lastWrite.then(refresh, refresh)
  const edited = await lastWrite
  const kept = edited.length ? ` Left as somebody edited it, and so out of date: ${edited.join(', ')}.` : ''
  return { fields: { workspace: folder }, note: `The evidence is in ${folder}.${kept}` }
}

/** The user's profile may name a folder anywhere. A link in a cloned project may not. */
function workspace({ cwd, config }) {
  const isElsewhere = /^(~|\.\.)/.test(config.workspace) || isAbsolute(config.workspace)
  return isElsewhere ? located(cwd, config.workspace) : inside(located(cwd), config.workspace)
}

/** Gives the names of files that somebody has edited since the last export, which are left as they are. */
async function writeEvidence(folder, server) {
  const passport = await contentOf(inside(folder, 'passport.json'))
  // The author works on the letter here, and the folder's own .gitignore keeps it out of git.
  const { result } = await server.call('evidence_export', { with_reviews: true, earlier_passport: passport?.toString() })
  const allowed = []
  const edited = []
  for (const step of result.steps) {
    const path = inside(folder, step.path)
    const present = await contentOf(path)
    if (!present || step.replaces.includes(sha256(present))) allowed.push([path, result.files[step.path]])
    else if (step.is_ours) edited.push(step.path)
    else throw new Refusal('file_in_the_way', `${path} was not written by an export.`, 'Move it, or set `workspace`.')
  }
  for (const [path, text] of allowed) await (text === undefined ? rm(path, { force: true }) : replaceFile(path, text))
  return edited
}
