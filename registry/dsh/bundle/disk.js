// The bundle runs outside DSH's sandbox, so it keeps its own limits on where it reads and writes.

import { createHash, randomUUID } from 'node:crypto'
import { existsSync, realpathSync } from 'node:fs'
import { mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

import { Refusal } from './refusal.js'

export const sha256 = content => createHash('sha256').update(content).digest('hex')

/** An absolute path with `~` and every link followed, as far as it exists. */
export function located(base, named = '') {
  const path = resolve(base, String(named).replace(/^~(?=$|[/\\])/, homedir))
  if (existsSync(path)) return realpathSync(path)
  return dirname(path) === path ? path : join(located(dirname(path)), basename(path))
}

export function isWithin(folder, path) {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

/** DSH's account folder holds its credentials, and the profiles that decide what may run. */
function outsideAccount(path, code) {
  for (const account of [process.env.DSH_HOME, '~/.dsh'].filter(Boolean)) {
    if (isWithin(located(process.cwd(), account), path)) {
      throw new Refusal(code, `${path} is inside DSH's own account folder.`, 'Choose a place elsewhere.')
    }
  }
  return path
}

export const readable = path => outsideAccount(path, 'path_refused')

export function writable({ ctx, exec }, folder, code) {
  if (ctx.get('sandboxPolicy')?.resolve({ session: exec.agent.session }).mode === 'read-only') {
    throw new Refusal('read_only', 'This conversation may not write files.')
  }
  return outsideAccount(folder, code)
}

/** A name from the server or a passport must not lead out of its folder, by `..` or by a link. */
export function inside(folder, name) {
  const path = located(join(folder, name))
  if (!isWithin(folder, path)) throw new Refusal('path_outside_folder', `${name} leads out of ${folder}.`)
  return outsideAccount(path, 'path_refused')
}

export async function readToSend(path, mostBytes) {
  try {
    const info = await stat(readable(path))
    if (!info.isFile()) throw new Refusal('unreadable_path', `${path} is not a file.`)
    if (info.size > mostBytes)
      throw new Refusal('file_too_large', `${path} is over the limit of ${mostBytes / 1e6} MB.`)
    return await readFile(path)
  } catch (error) {
    if (error instanceof Refusal) throw error
    throw new Refusal('unreadable_path', `Cannot read ${path} (${error.code}).`, 'Check the path.')
  }
}

export async function contentOf(path) {
  return existsSync(path) ? readFile(path) : null
}

/** Whole or not at all. */
export async function replaceFile(path, content) {
  await mkdir(dirname(path), { recursive: true })
  const draft = join(dirname(path), `.${basename(path)}.${randomUUID()}`)
  await writeFile(draft, content, { flag: 'wx' })
  await rename(draft, path)
}
