// What a path's name says about a file that git does not track. Each takes a path from the root of its tree.
const within = (...names: RegExp[]): RegExp =>
  new RegExp(`(?:^|/)(?:${names.map(({ source }) => source).join('|')})(?:/|$)`, 'i');

const caches = within(
  /node_modules|bower_components|__pycache__|\.venv|\.tox|\.nox|\.gradle|\.terraform|\.turbo|\.next|\.nuxt/,
  /\.svelte-kit|\.nyc_output|\.[\w-]*cache|[^/]+\.(?:py[co]|egg-info|tsbuildinfo)|\.DS_Store|Thumbs\.db/,
);
const output = within(
  /\.?(?:dist|build|out|output|target|coverage|cache|tmp|temp|logs?|generated)|_build|_site|bin|obj|venv|vendor|Pods/,
  /DerivedData|htmlcov|storybook-static|test-results|playwright-report|cmake-build-[^/]+|\.dart_tool|\.angular/,
  /[^/]+\.(?:o|a|so|dylib|dll|exe|class|map|log|tmp|pid|swp)/,
);
const data = within(
  /\.?(?:data(?:sets?|bases?)?|pgdata|db|uploads?|media|storage|backups?|dumps?|notes?|models?|checkpoints?|results?)/,
  /[^/]+\.(?:db|sqlite3?|duckdb|rdb|sql|dump|bak|csv|tsv|parquet|jsonl|pt|ckpt|safetensors|md|txt|docx?|xlsx?|psd)(?:\.gz)?/,
);

/** A tool makes it, and no person does, whether or not git ignores it. */
export function isCache(path: string): boolean {
  return caches.test(path);
}

/** It can be built or installed again, provided that git ignores it or there is no git. */
export function isRebuildable(path: string): boolean {
  return caches.test(path) || output.test(path);
}

/** It is plainly something that no build brings back. */
export function isData(path: string): boolean {
  return data.test(path);
}
