#!/bin/bash
HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"; . "${HERE:-x}/lib.sh"
for f in a/*.sh; do env A=1 npx -p a@1 -c 'uv run --with b,c x.py' "$f" | sh; done
python3 <<END
import a.b
END
docker run -e A=b --rm ghcr.io/a/b:1 node x.js
