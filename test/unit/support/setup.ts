// These tests run the product in their own process, so the caller's switches and limits would reach it.
for (const name of Object.keys(process.env)) if (/^AGENTHOOKS(_|$)/.test(name)) delete process.env[name];
