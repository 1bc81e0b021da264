#!/usr/bin/env bash
# Installs the package outside the checkout in each way that users do, and uses it. Needs the neural runtime.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

tarball=$work/$(npm pack "$root" --silent | tail -n 1)
node --input-type=module -e '
  const { writeGeneratedCorpus } = await import(`${process.argv[1]}/dist/sources/generator/write-generated-corpus.js`);
  await writeGeneratedCorpus("records.tar.gz", { count: 300, seed: 1 });
  await writeGeneratedCorpus("new.jsonl", { count: 3, seed: 2 });
' "$root"

use() {
  echo "Using the package installed $1"
  export PATENTLAB_WORKSPACE=$work/workspace-$1
  "$2" import "$work/records.tar.gz" >/dev/null
  "$2" train acceptance --name bayes --model bernoulli-nb >/dev/null
  "$2" train acceptance --name network --model distilbert --backbone "$root/test/fixtures/tiny-distilbert" \
    --meta examiner,year,examiner-rate --epochs 1 >/dev/null
  for model in bayes network; do
    test "$("$2" predict $model "$work/new.jsonl" --json | grep -c '"probability":0\.')" = 3
  done
}

depend_on() {
  mkdir "$work/$1"
  cd "$work/$1"
  echo '{"type": "module"}' >package.json
  npm install --silent "$2"
  use "$1" "$PWD/node_modules/.bin/patentlab"
  node --input-type=module -e '
    import { listModels, serve } from "patentlab";
    const server = await serve({ port: 0 });
    for (const path of ["/", "/main.js", "/api/v1/models/bayes/report"]) {
      if (!(await fetch(server.url + path)).ok) throw new Error(`The server fails at ${path}.`);
    }
    await server[Symbol.asyncDispose]();
    if ((await listModels()).length !== 2) throw new Error("The library does not see the models.");
  '
}

depend_on locally "$tarball"
depend_on from-git "git+file://$root"
npm install --silent --global --prefix "$work/global" "$tarball"
use globally "$work/global/bin/patentlab"
