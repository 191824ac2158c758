// Offers a research-registry server's tools and skills to the conversations whose project has switched them on.

import { readFileSync } from 'node:fs'

import { Refusal } from './refusal.js'
import { Server } from './server.js'
import { readSwitch } from './switch.js'
import { adapted, perform } from './tools.js'

export const name = 'research-registry'
export const inject = ['tools', 'skills']

// Written with the bundle rather than fetched, so that the tools appear, and say so, when the server is down.
const catalogue = JSON.parse(readFileSync(new URL('catalogue.json', import.meta.url)))

const DEFAULTS = {
  baseUrl: catalogue.baseUrl,
  tokenEnv: 'REGISTRY_TOKEN',
  project: 'default',
  prefix: '',
  workspace: './.research',
  allowShell: false,
  recorder: catalogue.recorder,
  waitSeconds: 600,
}

export function apply(ctx, given) {
  const config = {
    ...DEFAULTS,
    ...Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value != null)),
  }
  // A listener that throws stops the conversation from starting.
  ctx.on('agent/created', ({ agent }) => tolerating(ctx, () => equip(ctx, config, agent)))
}

function equip(ctx, config, agent) {
  const { cwd } = agent.session.header
  const switched = readSwitch(cwd)
  if (!switched) return
  const isOffered = ({ name }) => !switched.searchOnly || /^academic[-_]/.test(name)
  const setting = { ...switched, ctx, config, catalogue, cwd, project: String(switched.project || config.project) }
  for (const tool of catalogue.tools.filter(isOffered)) {
    tolerating(ctx, () => agent.ctx.get('tools').register(definition(adapted(tool), setting)))
  }
  agent.ctx.get('skills').registerProvider(() => skillProvider(catalogue.skills.filter(isOffered), config))
}

function definition(tool, setting) {
  const { config } = setting
  return {
    name: config.prefix + tool.name,
    description: prefixed(tool.description, config),
    parameters: tool.parameters,
    output: { schema: { type: 'object' }, render: (args, value) => [{ type: 'text', text: value.text }] },
    async execute(args, exec) {
      const server = new Server({ ...config, ...(await credentials(setting)), signal: exec.signal })
      const { result, text } = await perform(tool.name, args ?? {}, { ...setting, server, exec })
      return { ...result, text }
    },
  }
}

/** A token belongs to one project, so each project may have a variable of its own. */
async function credentials({ ctx, config, project }) {
  if (!/^[\w-]+$/.test(project)) {
    throw new Refusal('invalid_project', `"${project}" is not a project's slug.`, 'Correct .dsh/research.json.')
  }
  for (const variable of [`${config.tokenEnv}_${project.toUpperCase().replaceAll('-', '_')}`, config.tokenEnv]) {
    const token = ((await ctx.get('credentials')?.resolve(variable))?.value ?? process.env[variable])?.trim()
    if (token && /^[!-~]+$/.test(token)) return { project, token }
  }
  throw new Refusal(
    'token_missing',
    `${config.tokenEnv} holds no token.`,
    `Ask the user to set it to what \`research-registry token create --project ${project}\` prints, and restart DSH.`,
  )
}

function skillProvider(skills, config) {
  const heading = skill => ({
    name: skill.name,
    description: skill.description,
    provider: name,
    source: 'bundled',
    invocation: { modelInvocable: true, userInvocable: true },
  })
  return {
    name,
    list: async () => skills.map(skill => ({ ...heading(skill), rank: 600, locator: skill.name })),
    async get({ locator }) {
      const skill = skills.find(each => each.name === locator)
      return { ...heading(skill), content: prefixed(skill.content, config) }
    },
  }
}

const TOOL_NAMES = new RegExp(`\\b(?:${catalogue.tools.map(tool => tool.name).join('|')})\\b`, 'g')
const prefixed = (text, config) => text.replace(TOOL_NAMES, tool => config.prefix + tool)

function tolerating(ctx, step) {
  try {
    step()
  } catch (error) {
    ctx.logger.warn(`${name}: ${error.message}`)
  }
}
