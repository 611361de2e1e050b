// A host under test is a folder in ../hosts: a package.json that pins it, its lock file, and a spec.ts whose `spec` has
//   host, command            Mio's name for it, and its name on the PATH
//   program                  the file to run, under node_modules
//   env(url, home)           variables that point it at the scripted model
//   files(url, project)      its settings, by their paths under the home folder
//   headless(prompt, resume) `{words, input}` for one turn
//   interactive              `{words, ready}` for its own interface, if it has one; `ready` matches the screen
//   isAgentRequest(body)     false for a request that only asks for a title or a route
//   shellCall(command), mioCall(tool, input)   how its model spells a call, as `{name, input}`

export const KEY = 'dummy';
export const hasTools = (body) => body.tools?.length > 0;
export const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;
