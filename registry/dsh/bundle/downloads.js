// Fetched PDFs and exported searches, checked against their hashes and kept under `dataRoot`.

import { existsSync } from 'node:fs'
import { join } from 'node:path'

import { contentOf, inside, located, replaceFile, sha256, writable } from './disk.js'
import { Refusal } from './refusal.js'

export async function checkedDownload(server, address, hash) {
  const content = await server.download(address)
  if (sha256(content) !== hash) {
    throw new Refusal('hash_mismatch', 'A download differs from its SHA-256, and was not saved.', 'Try again.')
  }
  return content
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
