# A conda recipe. A test holds it to pyproject.toml.
package:
  name: ontofn
  version: "0.1.0"

source:
  path: .

build:
  noarch: python
  number: 0
  script: python -m pip install . --no-deps --no-build-isolation
  entry_points:
    - ontofn = functions.cli:main

requirements:
  host:
    - python >=3.11
    - pip
    - hatchling >=1.27
  run:
    - python >=3.11
    - alembic >=1.18
    - annotated-types >=0.7
    - anyio >=4.10
    - click >=8.2
    - diff-match-patch >=20241021
    - docstring_parser >=0.16
    - formulon ==0.18.0
    - httpx2 >=2.10
    - jinja2 >=3.1.6
    - lxml >=5.3
    - mammoth >=1.8,<2
    - mcp >=2.4,<3
    - numpy >=2.0
    - openpyxl >=3.1.5
    - pandas >=2.2.2
    - pillow >=11.0
    - pydantic >=2.12,<3
    - pypdfium2 >=5
    - python-docx >=1.2
    - python-pptx >=1.0.2
    - rich >=14.0
    - sqlalchemy >=2.1,<2.2
    - typing_extensions >=4.14.1
    - wasmtime >=49,<50
    - watchfiles >=1.1

test:
  commands:
    - ontofn --help

about:
  summary: Let an AI agent run Python on your objects and Office documents without damaging them.
  license: Apache-2.0
  license_file: LICENSE
