// Most tools go straight to the server. These are the steps, before and after, that only a client can take.

import { basename } from 'node:path'

import { located, readToSend } from './disk.js'
import { saveExport, savePdf, saveSearch } from './downloads.js'
import { saveEvidence } from './evidence.js'
import { judgeHandedIn, withManuscript } from './manuscripts.js'
import { deliverRuns, runHere } from './runs.js'

const IN_PLACE_OF_A_CALL = {
  manuscript_audit: (args, call) => withManuscript('manuscript_audit', args, call),
  manuscript_check: (args, call) => withManuscript('manuscript_check', args, call),
  gate_check: (args, call) =>
    args.path || args.files?.length
      ? withManuscript('gate_check', args, call)
      : judgeHandedIn('gate_check', args, call),
  review_panel: (args, call) => judgeHandedIn('review_panel', args, call),
  paper_ingest: ingestWithPdf,
  repro_run: (args, call) =>
    call.config.allowShell === true ? runHere(args, call) : call.server.call('repro_run', args),
}
const AFTER_A_RESULT = {
  academic_search: saveSearch,
  academic_expand: saveSearch,
  academic_read: saveSearch,
  paper_search: saveSearch,
  academic_export: saveExport,
  academic_fetch: savePdf,
  gate_check: saveEvidence,
  repro_plan: saveEvidence,
  review_panel: saveEvidence,
  review_response: saveEvidence,
}
const OWN_PARAMETERS = {
  paper_ingest: {
    pdf: { type: 'string', description: "The path of the paper's PDF, to upload. A person must then confirm it." },
  },
}

export function adapted(tool) {
  const properties = { ...tool.parameters.properties, ...OWN_PARAMETERS[tool.name] }
  return { ...tool, parameters: { ...tool.parameters, properties } }
}

/** `call` has the conversation's settings, the server and DSH's `exec`. Gives `{result, text}`. */
export async function perform(tool, args, call) {
  if (tool !== 'repro_run') await deliverRuns(call.server)
  const reply = await (IN_PLACE_OF_A_CALL[tool]?.(args, call) ?? call.server.call(tool, args))
  if (tool !== 'job_status' || reply.result.status !== 'done') return finished(tool, reply, call)
  const { result, text } = await finished(reply.result.tool, { ...reply, result: reply.result.result }, call)
  return { result: { ...reply.result, result }, text }
}

/** The server has done its part by now, so a file that cannot be written must not hide the result. */
async function finished(tool, reply, call) {
  if (!AFTER_A_RESULT[tool]) return reply
  try {
    const { fields, text = reply.text, note } = await AFTER_A_RESULT[tool](reply.result, call)
    return { result: { ...reply.result, ...fields }, text: note ? `${text}\n${note}` : text }
  } catch (error) {
    call.exec.signal?.throwIfAborted()
    return { ...reply, text: `${reply.text}\nNot saved on this machine. ${error.message}` }
  }
}

async function ingestWithPdf({ pdf, ...args }, { server, cwd, catalogue }) {
  if (!pdf) return server.call('paper_ingest', args)
  const path = located(cwd, pdf)
  const content = await readToSend(path, catalogue.limits.pdfBytes)
  const paper = await server.call('paper_ingest', args)
  const upload = { paper_id: paper.result.paper_id, name: basename(path), base64: content.toString('base64') }
  const { result: document, text } = await server.call('document_upload', upload)
  return {
    result: { ...paper.result, evidence_level: document.evidence_level, document },
    text: `${paper.text}\n${text}`,
  }
}
