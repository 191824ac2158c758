// Fetched PDFs and exported searches, checked against their hashes and kept under `dataRoot`.

import { existsSync } from 'node:fs'
import { join } from 'node:path'

import { contentOf, inside, located, replaceFile, sha256, writable } from './disk.js'
import { Refusal } from './refusal.js'

export async function savePdf(result, call) {
  const source = await save(call, result.source)
  const manifest = await save(call, result.manifest_path)
  // dsh-paper-reader's paper_import takes an absolute path, and refuses any other argument.
  const next = { tool: 'paper_import', arguments: { source } }
  return {
    fields: { source, manifest_path: manifest, reader_next: next },
    note: `Saved, with its hash checked. If you have that tool, reader_next: ${JSON.stringify(next)}`,
  }
}

export async function saveSearch(result, call) {
  return { fields: { run_path: await save(call, result.run_path) } }
}

export async function saveExport({ run_id, ...addresses }, call) {
  const fields = {}
  for (const [format, address] of Object.entries(addresses)) fields[format] = await save(call, address)
  return {
    fields,
    text: Object.entries(fields)
      .map(([format, path]) => `${format}: ${path}`)
      .join('\n'),
  }
}

async function save(call, address) {
  const { result: download } = await call.server.call('file_download', { address })
  const content = Buffer.from(download.base64, 'base64')
  if (sha256(content) !== download.sha256) {
    throw new Refusal('hash_mismatch', 'The download differs from its SHA-256.', 'Try again.')
  }
  return keep(call, download.name, content)
}

/** Gives the file's absolute path. A name that holds something else is passed over, never overwritten. */
export async function keep(call, name, content) {
  const folder = writable(call, located(call.root, call.dataRoot || '.research-data'), 'data_root_refused')
  // Publishers' PDFs do not belong in the project's repository.
  if (!existsSync(folder)) await replaceFile(join(folder, '.gitignore'), '*\n')
  for (let copy = 1; ; copy++) {
    const path = inside(folder, copy === 1 ? name : name.replace(/(\.\w+)?$/, `-${copy}$1`))
    const present = await contentOf(path)
    if (!present) await replaceFile(path, content)
    if (!present || present.equals(content)) return path
  }
}
