name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  # The executable holds a V8 snapshot, which starts only on the platform that made it.
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: darwin-arm64, runner: macos-15 }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq shellcheck tmux zsh fish
      - run: npm ci
      - run: npm exec -- node scripts/install-tools.ts peers
      # Entries, the launcher and git's shims all run under /bin/sh, which on a Mac is a bash of 2007.
      - name: Make sure that the tests get the Mac's own /bin/sh
        if: runner.os == 'macOS'
        run: /bin/sh -c 'echo "$BASH_VERSION"' | grep '^3\.2\.'
      - run: npm test
      - run: npm run test:sweeps
      - run: npm run lint && npm run typecheck && npm run check:imports && npm run check:docs
      - run: npm run check:package
      - name: Pack, with checksums
        env:
          NAME: agenthooks-${{ matrix.target }}
        run: |
          mkdir dist/release
          npm pack --pack-destination dist/release
          cd dist/release
          mv agenthooks-*.tgz "$NAME-npm.tgz"
          # An artifact keeps no file modes, and an archive does.
          tar -czf "$NAME.tar.gz" -C .. agenthooks -C .. LICENSE
          shasum -a 256 "$NAME-npm.tgz" "$NAME.tar.gz" > "$NAME.sha256"
      - uses: actions/upload-artifact@v4
        with:
          name: agenthooks-${{ matrix.target }}
          path: dist/release
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: agenthooks-*
          merge-multiple: true
      - name: Attach the archives and their checksums to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum --check --strict agenthooks-*.sha256
          # The release exists already if it was made by hand, or if this job runs again.
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" agenthooks-* --clobber
