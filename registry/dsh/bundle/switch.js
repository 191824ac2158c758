// `.dsh/research.json`, with which a project switches the tools on. ../switch.py reads it by the same rules.

import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const isObject = value => typeof value === 'object' && value !== null && !Array.isArray(value)

/**
 * Null when the tools are off. Anyone may have written a cloned project's file, so no more is taken from it than
 * the project's name and where downloads go.
 */
export function readSwitch(cwd) {
  const root = projectRoot(cwd)
  const content = parse(join(root, '.dsh', 'research.json'))
  const [ours, search] = ['research-registry', 'academic-search'].map(key => settingsUnder(content, key))
  if (!ours && !search) return null
  return { root, searchOnly: !ours, project: (ours ?? search).project, dataRoot: ours?.dataRoot || search?.dataRoot }
}

function projectRoot(cwd) {
  for (let folder = cwd; ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder
    if (dirname(folder) === folder) return cwd
  }
}

function parse(file) {
  try {
    const content = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)))
    return isObject(content) && (content.plugins === undefined || isObject(content.plugins)) ? content : {}
  } catch {
    return {}
  }
}

function settingsUnder(content, key) {
  const entry = content.plugins && key in content.plugins ? content.plugins[key] : content[key]
  if (entry === true) return {}
  return entry?.enabled === true ? entry : null
}
