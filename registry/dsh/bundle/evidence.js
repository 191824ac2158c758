// The evidence folder, as `research-registry export` writes it.

import { rm } from 'node:fs/promises'
import { isAbsolute } from 'node:path'

import { contentOf, inside, located, replaceFile, sha256, writable } from './disk.js'
import { Refusal } from './refusal.js'

const PASSPORT = 'passport.json'

let lastWrite = Promise.resolve()

export async function saveEvidence(result, call) {
  const folder = writable(call, workspace(call), 'workspace_refused')
  const refresh = async () => writeEvidence(folder, (await call.server.call('evidence_export', {})).result.files)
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
async function writeEvidence(folder, files) {
  const exported = await earlierHashes(folder, JSON.parse(files[PASSPORT]))
  const changes = []
  const edited = []
  for (const name of new Set([...Object.keys(exported), ...Object.keys(files)])) {
    if (name === PASSPORT) continue
    const path = inside(folder, name)
    const present = await contentOf(path)
    if (present && name in files && present.equals(Buffer.from(files[name]))) continue
    if (present && !(name in exported)) throw inTheWay(path)
    if (present && sha256(present) !== exported[name]) edited.push(name)
    else changes.push([path, files[name]])
  }
  for (const [path, text] of changes) await (text === undefined ? rm(path, { force: true }) : replaceFile(path, text))
  // Last, because its hashes are what tell our earlier files from edited ones.
  await replaceFile(inside(folder, PASSPORT), files[PASSPORT])
  return edited
}

async function earlierHashes(folder, passport) {
  const path = inside(folder, PASSPORT)
  const content = await contentOf(path)
  if (!content) return {}
  let earlier
  try {
    earlier = JSON.parse(content)
  } catch {
    throw inTheWay(path)
  }
  if (earlier?.schema !== passport.schema || !earlier.files) throw inTheWay(path)
  if (earlier.project !== passport.project) {
    throw new Refusal('other_project', `${folder} holds project ${earlier.project}.`, 'Set another `workspace`.')
  }
  return earlier.files
}

const inTheWay = path =>
  new Refusal('file_in_the_way', `${path} was not written by an export.`, 'Move it, or set another `workspace`.')
