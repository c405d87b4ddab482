# Sourced from the root: installs the Python and Node tools for tests and checks, unless their
# lists are unchanged since the last time, and puts them first on the PATH.

if ! cmp -s shell-components/python/requirements-dev.txt .venv/installed.txt; then
  python3 -m venv .venv
  (cd shell-components/python && ../../.venv/bin/pip install -q -r requirements-dev.txt)
  cp shell-components/python/requirements-dev.txt .venv/installed.txt
fi

if ! cmp -s shell-components/node/{package-lock.json,node_modules/.installed.json}; then
  (cd shell-components/node && npm ci --no-audit --no-fund)
  cp shell-components/node/{package-lock.json,node_modules/.installed.json}
fi

export PATH="$PWD/.venv/bin:$PWD/shell-components/node/node_modules/.bin:$PATH"
