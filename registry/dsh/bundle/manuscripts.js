// Handing in a manuscript from disk, and seeing that what is judged is what is there.

import { statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { basename, dirname, extname, join } from 'node:path'

import { contentOf, isWithin, located, readToSend, sha256 } from './disk.js'
import { Refusal } from './refusal.js'

const lastHandedIn = new Map() // by project

export async function checkManuscript({ path, ...args }, call) {
  if (Boolean(path) === Boolean(args.files?.length))
    throw new Refusal('invalid_arguments', 'Give either path or files.')
  const { folder, ...gathered } = path ? await gather(call, String(path), args.main ?? '') : {}
  const reply = await call.server.call('manuscript_check', { ...args, ...gathered })
  if (reply.result.version) {
    const hashes = (gathered.files ?? []).map(file => [
      join(folder, file.path),
      sha256(Buffer.from(file.base64, 'base64')),
    ])
    lastHandedIn.set(call.project, { name: reply.result.manuscript, hashes })
  }
  return reply
}

/** The server judges the version that it holds, and a pass of that must not be taken for a pass of a later edit. */
export async function judgeHandedIn(tool, args, { server, project }) {
  const last = lastHandedIn.get(project)
  for (const [path, hash] of last && (args.manuscript || last.name) === last.name ? last.hashes : []) {
    if (sha256((await contentOf(path)) ?? '') !== hash) {
      throw new Refusal(
        'manuscript_edited',
        `${path} has changed since it was handed in.`,
        'Call manuscript_check first.',
      )
    }
  }
  const { result, text } = await server.call(tool, args)
  const caution =
    'This is of a version handed in earlier. If the files have changed since, call manuscript_check first.'
  return { result, text: result.version && result.manuscript !== last?.name ? `${text}\n${caution}` : text }
}

/** The server's readers say which files they need, so nothing else in the folder is sent. */
async function gather({ server, cwd, catalogue }, named, main) {
  const { limits } = catalogue
  const encoded = async path => (await readToSend(path, limits.manuscriptBytes)).toString('base64')
  const path = located(cwd, named)
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  const folder = isFolder ? path : located(cwd, dirname(named))
  const sent = new Map()
  if (!isFolder) {
    sent.set(basename(named), await encoded(path))
    if (extname(named).toLowerCase() === '.zip') return { folder, main, files: asFiles(sent) }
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
      return { folder, main: result.main, files: asFiles(sent).filter(file => result.used.includes(file.path)) }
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
