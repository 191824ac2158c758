// Turns a path into `files`. The server's readers say which they need, so nothing else in the folder is sent.

import { statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { basename, dirname, extname, join } from 'node:path'

import { isWithin, located, readToSend } from './disk.js'
import { Refusal } from './refusal.js'

export async function manuscriptFiles({ server, cwd, catalogue }, named, main = '') {
  const { limits } = catalogue
  const encoded = async path => (await readToSend(path, limits.manuscriptBytes)).toString('base64')
  const path = located(cwd, named)
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  const folder = isFolder ? path : located(cwd, dirname(named))
  const sent = new Map()
  if (!isFolder) {
    sent.set(basename(named), await encoded(path))
    if (extname(named).toLowerCase() === '.zip') return { files: asFiles(sent), main }
    main = basename(named)
  }
  const listing = await list(folder, limits, isFolder)
  const absent = []
  for (;;) {
    const { result } = await server.call('manuscript_needs', { main, listing, absent, files: asFiles(sent) })
    for (const name of result.wanted.length ? result.wanted : result.used) {
      if (sent.has(name)) continue
      const file = fileIn(folder, name)
      if (file) sent.set(name, await encoded(file))
      else absent.push(name)
    }
    if (!result.wanted.length) {
      return { main: result.main, files: asFiles(sent).filter(file => result.used.includes(file.path)) }
    }
  }
}

const asFiles = sent => [...sent].map(([path, base64]) => ({ path, base64 }))

/** A link that leads out of the folder counts as no file. */
function fileIn(folder, name) {
  try {
    const path = located(join(folder, name))
    return isWithin(folder, path) && statSync(path).isFile() ? path : null
  } catch {
    return null
  }
}

/** Names only. A named file may lie in a folder as large as a home, so the search around it is short. */
async function list(folder, { suffixes, notSearched, mostListed }, toAnyDepth) {
  const names = []
  const prefixes = ['']
  for (const prefix of prefixes) {
    const entries = await readdir(join(folder, prefix), { withFileTypes: true }).catch(error => {
      if (prefix) return []
      throw new Refusal('unreadable_path', `Cannot list ${folder} (${error.code}).`)
    })
    for (const entry of entries) {
      const name = prefix + entry.name
      if (entry.isDirectory()) {
        const isNear = toAnyDepth || !prefix
        if (isNear && entry.name[0] !== '.' && !notSearched.includes(entry.name)) prefixes.push(`${name}/`)
      } else if (suffixes.includes(extname(name).toLowerCase()) && fileIn(folder, name)) names.push(name)
    }
    if (names.length > mostListed) {
      if (!toAnyDepth) return names.slice(0, mostListed)
      throw new Refusal('folder_too_large', `${folder} holds over ${mostListed} files.`, 'Name the main file.')
    }
  }
  return names
}
