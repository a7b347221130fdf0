# The default image of `agenthooks dispatch --sandbox`:
#   podman build -t agenthooks-sandbox:latest -f Containerfile .
# Add your project's own tools in an image that starts FROM this one.
FROM docker.io/library/node:24-bookworm-slim

RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates curl git jq less procps python3 ripgrep \
  && rm -rf /var/lib/apt/lists/*

RUN npm install --global @anthropic-ai/claude-code @openai/codex && npm cache clean --force

# A job may run under any user id, and mounted repositories keep their owner from the host.
RUN install -d -m 1777 /home/agent \
  && git config --system safe.directory '*' \
  && git config --system user.name agenthooks \
  && git config --system user.email agenthooks@localhost

ENV HOME=/home/agent DISABLE_AUTOUPDATER=1
ENTRYPOINT []
