# For rattler-build. conda.sh lays the source, with libcsv in it, beside this file.
package:
  name: phasepipe
  version: ${{ env.get("VERSION") }}

source:
  path: source
  use_gitignore: false

build:
  script: >-
    make --jobs="$CPU_COUNT" install PREFIX="$PREFIX" CFLAGS=-O3
    CPPFLAGS="-isystem $PREFIX/include -isystem libcsv" LDFLAGS="$LDFLAGS -Llibcsv -s"

requirements:
  build:
    - ${{ compiler("c") }}
    - sysroot_${{ target_platform }} 2.28.*
    - make
  host:
    - gsl
    - igraph
    - libunistring
    - openblas
  run:
    - __glibc >=2.28
    - bash >=5.0
    - gnuplot >=5.4
    - libopenblas
    - make >=4.3
    - miller >=6.6

tests:
  - script:
      - phasepipe forecast

about:
  summary: Small tools for epidemics, networks and nonlinear time series
  description: >-
    Programs that read and write tables, and Makefile pipelines that chain them.
    They contain libcsv, by Robert Gamble, under LGPL-2.1-or-later.
  license: GPL-3.0-or-later
  license_file: LICENSE
