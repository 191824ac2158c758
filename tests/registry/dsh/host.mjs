// Just enough of DSH to load the bundle and make one call, far quicker than a conversation.
// Its argument is {bundle, config, tool, args, mode}. SIGINT cancels the call.

const { bundle, config, tool, args, mode } = JSON.parse(process.argv[2])
const tools = new Map()
const services = {
  tools: { register: definition => tools.set(definition.name, definition) },
  skills: { registerProvider() {} },
  sandboxPolicy: { resolve: () => ({ mode }) },
}
const ctx = { get: name => services[name], logger: console, on: (event, listener) => listener({ agent }) }
const agent = { ctx, session: { header: { cwd: process.cwd() } } }
const cancellation = new AbortController()
process.on('SIGINT', () => cancellation.abort())

const { apply } = await import(`${bundle}/index.js`)
apply(ctx, config)
const value = await tools
  .get(tool)
  .execute(args, { agent, signal: cancellation.signal })
  .catch(error => ({ thrown: error.message }))
console.log(JSON.stringify(value))
