// The evidence folder, as `research-registry export` writes it.

import { rm } from 'node:fs/promises'

import { contentOf, inside, replaceFile, sha256 } from './disk.js'
import { Refusal } from './refusal.js'

const PASSPORT = 'passport.json'

let lastWrite = Promise.resolve()

/** Gives the names of files that somebody has edited since the last export, which are left as they are. */
export function refreshEvidence(server, folder) {
  // Tools run side by side, and two exports at once would leave a mixture.
  const write = lastWrite.then(async () => writeEvidence(folder, (await server.call('evidence_export', {})).result.files))
  lastWrite = write.catch(() => {})
  return write
}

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
